//! The changes that can be made to the passes of a manifest, and what each does to its text.

use std::path::{Path, PathBuf};

use shaderc_core::Source;
use toml_edit::{Array, Item, TableLike, Value};

use super::manifest_document::{ManifestDocument, add_nested, bind, replace, set, table_in};
use super::templates::{PassTemplate, TransitionTemplate};
use crate::dialect::{self, shadertoy};
use crate::error::{Error, Result};
use crate::files::{self, Files, built_in};
use crate::model::manifest::{Manifest, PassEntry};
use crate::model::{Dialect, Format, Target, control_prefix};
use crate::plan::Plan;
use crate::project::{self, Edit, Renaming, Sampler};
use crate::request::Request;

/// The side of a new cube map, in pixels.
const CUBE_SIDE: i64 = 512;

/// These mark the passes that a dialect adds, and the parts of a control's name.
const NOT_IN_NAMES: [char; 4] = ['<', '>', '.', '['];

/// One change to a manifest. Passes are named by strings.
#[derive(Clone, Debug, PartialEq)]
pub enum PassEdit {
    Add(NewPass),
    /// Adds a pass with the same settings after it, and with copies of its files.
    Duplicate(String),
    /// Its files keep their names, and whatever read the pass goes on reading it.
    Rename {
        from: String,
        to: String,
    },
    /// Moves a pass to this index.
    Move(String, usize),
    Bypass(String, bool),
    /// No file is deleted.
    Remove(String),
    SetSize(String, PassSize),
    SetFormat(String, Option<Format>),
    SetRepeat(String, u32),
    /// Takes the place of the pass's shape or mesh.
    SetMesh(String, PathBuf),
    /// The GL Transition for where the pass's scene overlaps another. Without one, the two cross-fade.
    SetTransition(String, Option<PathBuf>),
    /// Like that, with a new file in the sketch's folder.
    AddTransition(String, TransitionTemplate),
}

#[derive(Clone, Debug, PartialEq)]
pub enum NewPass {
    Template(PassTemplate),
    /// A shader of any dialect, which stays where it is. It goes last.
    File(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PassSize {
    /// Of the final image's width and height.
    Fraction(f64),
    Pixels([u32; 2]),
}

/// What a [`PassEdit`] comes to.
#[derive(Debug, Default)]
pub struct EditedManifest {
    pub text: String,
    /// The files that the text now needs, by their names in the sketch's folder.
    pub new_files: Vec<(PathBuf, Vec<u8>)>,
    /// What has to change in the values file.
    pub project_edit: Option<Edit>,
    /// A new pass that needs a span on the timeline.
    pub new_scene: Option<String>,
}

impl PassEdit {
    /// Edits the manifest at `path`. `plan` is the sketch's latest, and says which samplers read a pass by its name.
    pub fn apply(&self, path: &Path, plan: Option<&Plan>, files: &mut Files) -> Result<EditedManifest> {
        let source = files.source(path)?;
        let manifest = Manifest::parse(&source)?;
        let mut editing = Editing {
            entries: manifest.passes.iter().map(|entry| entry.get_ref()).collect(),
            manifest: &manifest,
            document: ManifestDocument::parse(&source.text)?,
            folder: files::folder_of(path),
            plan,
            files,
            result: EditedManifest::default(),
        };
        match self {
            Self::Add(NewPass::Template(template)) => editing.add_template(*template),
            Self::Add(NewPass::File(file)) => editing.add_file(file)?,
            Self::Duplicate(pass) => editing.duplicate(pass)?,
            Self::Rename { from, to } => editing.rename(from, to.trim())?,
            Self::Move(pass, to) => editing.move_to(pass, *to)?,
            Self::Remove(pass) => editing.remove(pass)?,
            Self::Bypass(pass, is_on) => editing.set(pass, "bypass", is_on.then(|| true.into()))?,
            Self::SetSize(pass, size) => editing.set(pass, "size", size.to_toml())?,
            Self::SetFormat(pass, format) => editing.set(pass, "format", format.map(|it| it.name().into()))?,
            Self::SetTransition(pass, file) => {
                let file = file.as_ref().map(|file| written_path(editing.folder, file)).transpose()?;
                editing.set(pass, "transition", file.map(Value::from))?;
            }
            Self::AddTransition(pass, template) => {
                let file = editing.free_name(template.name, &["glsl".into()]) + ".glsl";
                editing.set(pass, "transition", Some(file.as_str().into()))?;
                editing.result.new_files.push((file.into(), template.code()));
            }
            Self::SetMesh(pass, file) => {
                editing.set(pass, "shape", None)?;
                editing.set(pass, "mesh", Some(written_path(editing.folder, file)?.into()))?;
            }
            Self::SetRepeat(pass, times) => {
                editing.set(pass, "once", None)?;
                editing.set(pass, "repeat", (*times > 1).then(|| i64::from(*times).into()))?;
            }
        }
        let text = editing.document.text();
        Manifest::parse(&Source::new(source.name.as_str(), text.as_str()))?;
        Ok(EditedManifest { text, ..editing.result })
    }
}

impl PassSize {
    /// `None` for the default.
    fn to_toml(self) -> Option<Value> {
        match self {
            Self::Fraction(1.0) => None,
            Self::Fraction(fraction) => Some(fraction.into()),
            Self::Pixels(sides) => Some(Array::from_iter(sides.map(i64::from)).into()),
        }
    }
}

struct Editing<'a> {
    /// The manifest and its passes as they were before the edit.
    manifest: &'a Manifest,
    entries: Vec<&'a PassEntry>,
    document: ManifestDocument,
    folder: &'a Path,
    plan: Option<&'a Plan>,
    files: &'a mut Files,
    result: EditedManifest,
}

impl Editing<'_> {
    fn index_of(&self, pass: &str) -> Result<usize> {
        let index = self.entries.iter().position(|entry| entry.name() == pass);
        index.ok_or_else(|| Error::new(format!("the manifest has no pass `{pass}`")))
    }

    fn pass(&mut self, index: usize) -> &mut dyn TableLike {
        self.document.passes().swap_remove(index)
    }

    fn set(&mut self, pass: &str, key: &str, value: Option<Value>) -> Result<()> {
        let index = self.index_of(pass)?;
        set(self.pass(index), key, value);
        Ok(())
    }

    fn order(&self) -> Vec<Option<usize>> {
        (0..self.entries.len()).map(Some).collect()
    }

    /// Inserts an empty pass, or a copy of another.
    fn insert(&mut self, index: usize, copy_of: Option<usize>) -> &mut dyn TableLike {
        let mut order = self.order();
        order.insert(index, copy_of);
        self.document.arrange_passes(&order);
        self.pass(index)
    }

    /// Whether a name is that of a pass or a render target, or would give the same control names as one.
    fn is_taken(&self, name: &str) -> bool {
        let passes = self.entries.iter().flat_map(|entry| entry.outputs().into_iter().chain([entry.name()]));
        let others = self.manifest.images.keys().chain(self.plan.iter().flat_map(|plan| plan.targets.keys()));
        passes.chain(others.cloned()).any(|other| control_prefix(&other) == control_prefix(name))
    }

    /// A name that begins with `stem`, which no pass has, and no file with one of these extensions.
    fn free_name(&self, stem: &str, extensions: &[String]) -> String {
        let has_file = |name: &String| {
            extensions.iter().any(|it| files::resolve(self.folder, &format!("{name}.{it}")).symlink_metadata().is_ok())
        };
        let mut names = (1..u32::MAX).map(|number| if number == 1 { stem.into() } else { format!("{stem}{number}") });
        names.find(|name| !self.is_taken(name) && !has_file(name)).unwrap_or_default()
    }

    /// Inserts an empty pass at the end, whose `sampler` gets the image that was shown so far.
    fn append_filter(&mut self, keys: &[(&str, Value)], sampler: Option<&str>) {
        let screen = self.manifest.screen.as_ref();
        let pass = self.insert(self.entries.len(), None);
        set_all(pass, keys);
        if let Some((sampler, screen)) = sampler.zip(screen) {
            bind(pass, sampler, screen.get_ref());
        }
        self.document.top_level().remove("screen");
    }

    fn add_template(&mut self, template: PassTemplate) {
        let is_shadertoy = |text: &str| shadertoy::recognise(text) == Some(shadertoy::PassKind::Image);
        let shaders = self.entries.iter().filter(|entry| !entry.standalone).flat_map(|entry| entry.files());
        let mut sources = shaders.filter_map(|file| self.files.source(&files::resolve(self.folder, file)).ok());
        let is_among_shadertoy = sources.any(|source| is_shadertoy(&source.text));
        let (code, own_sampler) = template.code(is_among_shadertoy);

        let pattern = Path::new(template.file_name());
        // `buffer` and `filter` are reserved in GLSL, so no sampler could have those names.
        let stem = match template {
            PassTemplate::Buffer => "state".into(),
            PassTemplate::Filter => "finish".into(),
            _ => files::stem(pattern).replace('-', "_"),
        };
        let name = self.free_name(&stem, &[files::extension(pattern)]);
        let file = format!("{name}.{}", files::extension(pattern));

        // `common` is written for the passes that are there, and may not compile before the template's code.
        let fits_common = self.manifest.common.is_none() || is_among_shadertoy && shadertoy::recognise(&code).is_some();
        let stage = if template == PassTemplate::Compute { "compute" } else { "fragment" };
        let mut keys = vec![(stage, Value::from(&file))];
        if !fits_common || PassTemplate::EFFECTS.contains(&template) {
            keys.push(("standalone", true.into()));
        }
        if template == PassTemplate::Cube {
            keys.extend([("kind", "cube".into()), ("size", Array::from_iter([CUBE_SIDE; 2]).into())]);
        }
        let index = match template {
            PassTemplate::Scene => self.place_for_scene(&mut keys),
            _ if template.is_filter() => self.entries.len(),
            _ => self.place_for_input(),
        };
        if template.is_filter() {
            self.append_filter(&keys, Some(dialect::PREVIOUS));
        } else {
            set_all(self.insert(index, None), &keys);
        }
        if let Some(sampler) = own_sampler {
            bind(self.pass(index), sampler, &name);
        }
        self.result.new_files.push((file.into(), code.into_bytes()));
        self.result.new_scene = (template == PassTemplate::Scene).then_some(name);
    }

    /// A scene goes after the last one, and draws to its render target. Without one, it joins the last image that is no
    /// effect, so that the effects apply to it too.
    fn place_for_scene(&mut self, keys: &mut Vec<(&str, Value)>) -> usize {
        let is_effect = Vec::from_iter((0..self.entries.len()).map(|index| {
            let input = self.filter_input(index);
            self.entries[index].standalone || [Some(dialect::PREVIOUS), Some(dialect::ISF_INPUT)].contains(&input)
        }));
        let draws = |entry: &PassEntry| self.plan.is_none_or(|plan| plan.target(&entry.outputs().concat()).is_some());
        let targets =
            Vec::from_iter(self.entries.iter().map(|entry| if draws(entry) { entry.outputs().pop() } else { None }));
        let images = || (0..targets.len()).rev().filter(|&index| targets[index].is_some());
        let last = images().find(|&index| targets[..index].contains(&targets[index]));
        let last = last.or_else(|| images().find(|&index| !is_effect[index])).or_else(|| images().next_back());
        let Some(last) = last else { return self.entries.len() };
        keys.push(("outputs", Array::from_iter(&targets[last]).into()));
        last + 1
    }

    /// Where a pass goes that others are to read: first, unless it would become the input of a filter there.
    fn place_for_input(&mut self) -> usize {
        let Some(&first) = self.entries.first() else { return 0 };
        let sampler = self.filter_input(0);
        let is_bound = |name| first.textures.contains_key(name) || self.manifest.textures.contains_key(name);
        if sampler.is_none_or(is_bound) {
            return 0;
        }
        // The new pass goes last instead, so the sketch has to say that it is not the one to show.
        if let (None, Some(screen)) =
            (&self.manifest.screen, self.entries.iter().rev().find_map(|it| it.outputs().pop()))
        {
            set(self.document.top_level(), "screen", Some(screen.into()));
        }
        self.entries.len()
    }

    fn add_file(&mut self, file: &Path) -> Result<()> {
        if files::is_folder(file) || built_in::contains(file) || files::extension(file) == "toml" {
            return Err(Error::in_file(file, "is not a single shader, so it cannot be a pass"));
        }
        let text = self.files.source(file)?.text;
        if dialect::extension_for(&text).is_none() {
            return Err(Error::in_file(file, "is not a shader"));
        }
        let stem = files::stem(file);
        let name = self.free_name(&name_for_pass(&stem), &[]);
        // A damaged values file is reported when its shader is opened, and is no reason to refuse the pass.
        let saved = project::read(&project::values_path(&Request::new(file)), self.files).ok();
        self.result.project_edit = saved.map(|saved| Edit::AddValues(saved.values.prefixed(&control_prefix(&name))));
        let mut keys = Vec::from_iter((name != stem).then(|| ("name", Value::from(name))));
        let stage = if files::extension(file) == "comp" { "compute" } else { "fragment" };
        keys.push((stage, written_path(self.folder, file)?.into()));
        let partner = dialect::p5_partner(file, self.files);
        if let Some(vertex) = &partner {
            keys.push(("vertex", written_path(self.folder, vertex)?.into()));
        }
        match if partner.is_some() { Dialect::P5 } else { dialect::recognise(&text) } {
            Dialect::Isf => {}
            _ if dialect::is_json(&text) => keys.push(("standalone", true.into())),
            Dialect::Glsl | Dialect::Shadertoy => keys.push(("standalone", true.into())),
            other => keys.extend([("dialect", other.name().into()), ("standalone", true.into())]),
        }
        self.append_filter(&keys, dialect::filter_input(&text));
        Ok(())
    }

    fn duplicate(&mut self, pass: &str) -> Result<()> {
        let index = self.index_of(pass)?;
        let entry = self.entries[index];
        let extensions = Vec::from_iter(entry.files().map(|file| files::extension(Path::new(file))));
        let stem = pass.trim_end_matches(|c: char| c.is_ascii_digit()).replace(|c: char| !c.is_alphanumeric(), "_");
        // A name that differs only in its spaces would not tell the copy apart.
        let stem = if pass.starts_with(&stem) { stem } else { stem + "_copy" };
        let name = self.free_name(if stem.is_empty() { "pass" } else { &stem }, &extensions);
        let mut keys = Vec::new();
        for (key, file) in [("vertex", &entry.vertex), ("fragment", &entry.fragment), ("compute", &entry.compute)] {
            let Some(path) = file.as_ref().map(|file| files::resolve(self.folder, file.get_ref())) else { continue };
            // A file from another folder may need the files beside it, so both passes share it.
            if files::normalised(files::folder_of(&path)) == files::normalised(self.folder) {
                let is_isf = dialect::recognise(&self.files.source(&path)?.text) == Dialect::Isf;
                let vertex = if is_isf { dialect::isf_vertex_beside(&path, self.files) } else { None };
                // `a.vert.glsl` and `a.frag.glsl` must not become one file.
                let stage = if key == "vertex" && extensions.first() == extensions.get(1) { ".vert" } else { "" };
                let copy_of = |path: &Path| format!("{name}{stage}.{}", files::extension(path));
                for path in vertex.iter().chain([&path]) {
                    self.result.new_files.push((copy_of(path).into(), self.files.source(path)?.text.into_bytes()));
                }
                keys.push((key, Value::from(copy_of(&path))));
            }
        }
        let reads_itself = self.passes_that_sample(pass).contains(&index) && entry.outputs.is_none();
        let is_named_by_file = entry.name.is_none() && keys.len() == extensions.len();
        let copy = self.insert(index + 1, Some(index));
        set_all(copy, &keys);
        set(copy, "name", (!is_named_by_file).then(|| name.as_str().into()));
        if entry.outputs.is_none() {
            if let Some(textures) = table_in(copy, "textures") {
                retarget(textures, pass, &name);
            }
            if reads_itself {
                bind(copy, pass, &name);
            }
        }
        let renaming = Renaming { keeps_old: true, ..Renaming::of_pass(pass, &name, self.plan) };
        self.result.project_edit = Some(Edit::Rename(renaming));
        Ok(())
    }

    /// The indices of the passes that have a sampler of this name, which the sketch's own textures do not bind.
    fn passes_that_sample(&self, name: &str) -> Vec<usize> {
        if self.manifest.textures.contains_key(name) {
            return Vec::new();
        }
        let passes = self.plan.iter().flat_map(|plan| plan.passes());
        let passes = passes.filter(|pass| pass.textures().any(|(it, _)| it.name == name && it.storage.is_none()));
        passes.filter_map(|pass| self.index_of(pass.desc.part_of.as_ref().unwrap_or(&pass.desc.name)).ok()).collect()
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        let index = self.index_of(from)?;
        if control_prefix(to).is_empty() || to.contains(|c: char| c.is_control() || NOT_IN_NAMES.contains(&c)) {
            return Err(Error::new("a pass's name needs a letter or a digit, and cannot have `<`, `>`, `.` or `[`"));
        }
        if control_prefix(to) != control_prefix(from) && self.is_taken(to) {
            return Err(Error::new(format!("there is already a pass or a render target named `{to}`")));
        }
        set(self.pass(index), "name", Some(to.into()));
        if self.entries[index].outputs().iter().any(|output| output == from) {
            self.rename_target(from, to);
        }
        let [old, new] = [from, to].map(|name| control_prefix(name) + ".");
        if let Some(values) = table_in(self.document.top_level(), "values") {
            for key in keys_where(values, |key, _| key.starts_with(&old)) {
                if let Some(value) = values.remove(&key) {
                    values.insert(&key.replacen(&old, &new, 1), value);
                }
            }
        }
        self.result.project_edit = Some(Edit::Rename(Renaming::of_pass(from, to, self.plan)));
        Ok(())
    }

    fn rename_target(&mut self, from: &str, to: &str) {
        for (from, to) in [(from, to), (&Target::depth_name(from), &Target::depth_name(to))] {
            self.document.for_each_texture_table(|textures| retarget(textures, from, to));
            for index in self.passes_that_sample(from) {
                bind(self.pass(index), from, to);
            }
        }
        let rename = |value: &mut Value| {
            if value.as_str() == Some(from) {
                replace(value, to.into());
            }
        };
        for pass in self.document.passes() {
            for output in pass.get_mut("outputs").and_then(Item::as_array_mut).into_iter().flat_map(Array::iter_mut) {
                rename(output);
            }
        }
        if let Some(screen) = self.document.top_level().get_mut("screen").and_then(Item::as_value_mut) {
            rename(screen);
        }
    }

    fn move_to(&mut self, pass: &str, to: usize) -> Result<()> {
        let mut order = self.order();
        let moved = order.remove(self.index_of(pass)?);
        order.insert(to.min(order.len()), moved);
        self.rearrange(&order)
    }

    /// Puts the passes in another order. The image or video of a stack of filters stays with whichever comes first.
    fn rearrange(&mut self, order: &[Option<usize>]) -> Result<()> {
        if let Some(first) = order[0].filter(|&first| first != 0)
            && let Some(old) = self.filter_input(0)
            && let Some(new) = self.filter_input(first)
            && self.would_lack_input(first, new, order)
            && let Some(footage) = self.take_footage(old)?
        {
            if let Some(textures) = table_in(self.pass(first), "textures") {
                textures.remove(new);
            }
            add_nested(self.pass(first), ["textures", new], footage);
        }
        self.document.arrange_passes(order);
        Ok(())
    }

    fn filter_input(&mut self, index: usize) -> Option<&'static str> {
        let entry = *self.entries.get(index)?;
        let source = self.files.source(&files::resolve(self.folder, entry.fragment.as_ref()?.get_ref())).ok()?;
        dialect::stack_input(entry, &source.text)
    }

    /// Whether a filter's sampler is unbound, or bound to a first pass that `order` leaves out.
    fn would_lack_input(&self, index: usize, sampler: &str, order: &[Option<usize>]) -> bool {
        let is_gone = |target: &String| !order.contains(&Some(0)) && self.entries[0].outputs().contains(target);
        let bound = self.entries[index].textures.get(sampler).or(self.manifest.textures.get(sampler));
        bound.is_none_or(|bound| bound.get_ref().pass.as_ref().is_some_and(is_gone))
    }

    /// Unbinds the first pass's sampler from its image or video, which may be a choice in the values file. Returns the
    /// entry that binds another sampler to that.
    fn take_footage(&mut self, sampler: &str) -> Result<Option<Value>> {
        let first = self.entries[0];
        if first.textures.get(sampler).is_some_and(|entry| !entry.get_ref().is_footage()) {
            return Ok(None);
        }
        let written = table_in(self.pass(0), "textures").and_then(|it| it.remove(sampler)?.into_value().ok());
        for (pass, name) in dialect::image_samplers(&first.name(), sampler) {
            let sampler = Sampler { name: name.into(), passes: vec![pass] };
            if let Some((_, input)) = self.plan.and_then(|plan| sampler.find(plan))
                && input.origin.is_none()
                && let Some(chosen) = input.source_file()
            {
                let mut entry = written.and_then(|it| it.as_inline_table().cloned()).unwrap_or_default();
                entry.remove("builtin");
                entry.insert("file", written_path(self.folder, chosen)?.into());
                self.result.project_edit = Some(Edit::SetTexture(sampler, None));
                return Ok(Some(entry.into()));
            }
        }
        Ok(written)
    }

    fn remove(&mut self, pass: &str) -> Result<()> {
        let (index, mut order) = (self.index_of(pass)?, self.order());
        order.remove(index);
        if order.is_empty() {
            return Err(Error::new("a sketch needs at least one pass"));
        }
        self.rearrange(&order)?;

        let kept = Vec::from_iter(order.iter().flatten().flat_map(|&index| self.entries[index].outputs()));
        let gone = self.entries[index].outputs().into_iter().filter(|output| !kept.contains(output));
        let gone = Vec::from_iter(gone.flat_map(|output| [Target::depth_name(&output), output]));
        let is_gone = |item: Option<&Item>| item.and_then(Item::as_str).is_some_and(|it| gone.contains(&it.into()));
        self.document.for_each_texture_table(|textures| remove_where(textures, |_, it| is_gone(it.get("pass"))));
        let top_level = self.document.top_level();
        remove_where(top_level, |key, item| key == "screen" && is_gone(Some(item)));
        if let Some(values) = table_in(top_level, "values") {
            remove_where(values, |key, _| key.starts_with(&(control_prefix(pass) + ".")));
        }
        Ok(())
    }
}

pub(super) fn name_for_pass(file_stem: &str) -> String {
    file_stem.replace(NOT_IN_NAMES, " ")
}

/// The path by which a manifest in `folder` names a file.
pub(super) fn written_path(folder: &Path, file: &Path) -> Result<String> {
    let path = files::relative(&files::identity(&folder.join(".")), &files::identity(file));
    let text = path.to_str().ok_or_else(|| Error::in_file(file, "has a name that a manifest cannot hold"))?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}

fn set_all(pass: &mut dyn TableLike, keys: &[(&str, Value)]) {
    for (key, value) in keys {
        set(pass, key, Some(value.clone()));
    }
}

/// Has the textures that read one render target read another.
fn retarget(textures: &mut dyn TableLike, from: &str, to: &str) {
    for texture in textures.iter_mut().filter_map(|(_, texture)| texture.as_table_like_mut()) {
        if texture.get("pass").and_then(Item::as_str) == Some(from) {
            set(texture, "pass", Some(to.into()));
        }
    }
}

fn keys_where(table: &dyn TableLike, holds: impl Fn(&str, &Item) -> bool) -> Vec<String> {
    table.iter().filter(|(key, item)| holds(key, item)).map(|(key, _)| key.into()).collect()
}

fn remove_where(table: &mut dyn TableLike, holds: impl Fn(&str, &Item) -> bool) {
    for key in keys_where(table, holds) {
        table.remove(&key);
    }
}
