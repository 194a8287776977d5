//! Changes which passes and files the open sketch has, and undoes that.
//!
//! A change is saved at once, unless its file has unsaved text that would be saved with it. Undo puts the texts back, and
//! like every change here it deletes no file.

use std::path::{Path, PathBuf};

use shadepad_engine::Engine;
use shadepad_sketch::authoring::{self, IncludeEdit, IncludeLine, NewPass, PassEdit, PassTemplate};
use shadepad_sketch::dialect::shadertoy::{self, PassKind};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, built_in};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::Span;

use crate::command::passes::{Action, IncludePlace, Naming};
use crate::edit::{Address, Language, Workspace, first_free, refuse_read_only};
use crate::editor::Editor;

/// A new scene begins at the playhead, and lasts so long.
const NEW_SCENE_BEATS: f64 = 8.0;
/// The overlap that scenes get for a transition if they have none.
const TRANSITION_BEATS: f64 = 2.0;

#[derive(Default)]
pub(crate) struct Structure {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// How many steps the project had had at the last Undo. A further one ends Redo, as in any history.
    project_steps_made: u64,
}

/// Each pair has the state before the step, and the one after it.
#[derive(Default)]
struct Step {
    texts: Vec<(PathBuf, [String; 2])>,
    /// The paths of a file that was renamed.
    renamed: Option<[PathBuf; 2]>,
    /// The project's last undo step, which puts this step in order among those.
    project_steps: [u64; 2],
}

impl Structure {
    /// Whether the sketch has to be a folder on disk first, which it is not.
    pub(crate) fn needs_folder(action: &Action, workspace: &Workspace) -> bool {
        let is_built_in = built_in::contains(workspace.sketch());
        match action {
            Action::ChooseFile | Action::Create(_) => false,
            _ if is_built_in => true,
            _ if Self::adds_tab(action, workspace) => false,
            Action::Edit(_) | Action::AskForName(Naming::Pass(_)) => workspace.manifest().is_none(),
            _ => false,
        }
    }

    /// Whether the sketch is Shadertoy's JSON, and the site has a kind of tab for what is to be added.
    pub(crate) fn adds_tab(action: &Action, workspace: &Workspace) -> bool {
        workspace.is_json() && tab_for(action).is_some()
    }

    pub(super) fn execute(&mut self, action: Action, engine: &mut Engine, editor: &mut Editor) -> Result<()> {
        // Another editor may have saved since the last build.
        editor.workspace.read_all();
        let (step, project_edits) = match action {
            _ if editor.workspace.is_json()
                && let Some(tab) = tab_for(&action) =>
            {
                (add_tab(tab, engine, editor)?, Vec::new())
            }
            Action::Edit(edit) => edit_manifest(&edit, engine, editor)?,
            Action::AddInclude(name) => (add_include(&name, editor)?, Vec::new()),
            Action::RenameInclude(file, name) => (change_include(&file, Some(&name), &editor.workspace)?, Vec::new()),
            Action::RemoveInclude(file) => (change_include(&file, None, &editor.workspace)?, Vec::new()),
            Action::EditInclude(place, edit) => (edit_include(&place, &edit, &editor.workspace)?, Vec::new()),
            Action::DuplicateInclude(place) => (duplicate_include(&place, editor)?, Vec::new()),
            Action::Create(missing) => {
                files::create_all(Path::new(""), &[(missing.path.clone(), missing.text.into_bytes())])?;
                editor.show_tab(address_of(&missing.path));
                engine.sketch.rebuild();
                return Ok(());
            }
            Action::ChooseFile | Action::ChooseTransition(_) | Action::AskForName(_) => return Ok(()),
        };
        if step.texts.iter().all(|(_, [old, new])| old == new) && project_edits.is_empty() {
            return Ok(());
        }
        let before = engine.project.last_step();
        step.put_in_place(1, engine, editor)?;
        for edit in project_edits {
            engine.apply(edit)?;
        }
        self.done.push(Step { project_steps: [before, engine.project.last_step()], ..step });
        self.undone.clear();
        Ok(())
    }

    pub(crate) fn step_count(&self) -> usize {
        self.done.len()
    }

    /// Whether Undo, or Redo, applies to a step of this history. It does not once the step's files have been edited.
    pub(crate) fn is_next(&self, is_undo: bool, engine: &Engine, editor: &Editor) -> bool {
        if !is_undo && self.project_steps_made != engine.project.steps_made() {
            return false;
        }
        let now = usize::from(is_undo);
        if is_undo { &self.done } else { &self.undone }.last().is_some_and(|step| {
            step.project_steps[now] == engine.project.last_step()
                && step.texts.iter().all(|(file, texts)| editor.workspace.text_of(file).as_ref() == Some(&texts[now]))
        })
    }

    pub(crate) fn undo_or_redo(&mut self, is_undo: bool, engine: &mut Engine, editor: &mut Editor) -> Result<()> {
        // The files may have changed on disk since the last build.
        editor.workspace.read_all();
        if !self.is_next(is_undo, engine, editor) {
            return Err(Error::new("the file has changed on disk, so it is left as it is"));
        }
        if self.project_steps_made != engine.project.steps_made() {
            self.project_steps_made = engine.project.steps_made();
            self.undone.clear();
        }
        let (from, to) = if is_undo { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        from.last().map_or(Ok(()), |step| step.put_in_place(usize::from(!is_undo), engine, editor))?;
        let Some(step) = from.pop() else { return Ok(()) };
        if step.project_steps[0] != step.project_steps[1] {
            if is_undo { engine.undo() } else { engine.redo() }
        }
        to.push(step);
        Ok(())
    }
}

impl Step {
    fn of(file: &Path, old: String, new: String) -> Self {
        Self { texts: vec![(file.into(), [old, new])], ..Self::default() }
    }

    /// Gives the files the state before the step if `side` is 0, and the state after it if that is 1.
    fn put_in_place(&self, side: usize, engine: &mut Engine, editor: &mut Editor) -> Result<()> {
        if let Some(paths) = &self.renamed {
            let (from, to) = (&paths[1 - side], &paths[side]);
            if editor.workspace.modified().any(|document| document.address.file == *from) {
                return Err(Error::in_file(from, "has to be saved first"));
            }
            self.texts.iter().try_for_each(|(file, _)| refuse_read_only(file))?;
            files::rename(from, to)?;
        }
        let result = self.texts.iter().try_for_each(|(file, texts)| editor.workspace.rewrite(file, &texts[side]));
        engine.sketch.request.source.unsaved = editor.workspace.unsaved();
        engine.sketch.rebuild();
        result
    }
}

fn address_of(file: &Path) -> Address {
    Address { file: files::identity(file), tab: None }
}

/// Also returns the edits of the project that go with the step.
fn edit_manifest(edit: &PassEdit, engine: &Engine, editor: &mut Editor) -> Result<(Step, Vec<Edit>)> {
    let manifest = editor.workspace.manifest().ok_or_else(|| Error::new("the sketch has no manifest"))?;
    let (folder, mut files) =
        (files::folder_of(&manifest), files::Files::default().with_unsaved(editor.workspace.unsaved()));
    let edited = edit.apply(&manifest, engine.sketch.plan.as_deref(), &mut files)?;
    files::create_all(folder, &edited.new_files)?;
    let is_effect = match edit {
        PassEdit::Add(NewPass::Template(template)) => PassTemplate::EFFECTS.contains(template),
        other => matches!(other, PassEdit::AddTransition(..)),
    };
    if !is_effect && let Some((name, _)) = edited.new_files.last() {
        editor.show_tab(address_of(&folder.join(name)));
    }
    let start = engine.controls().timeline.tempo.beat(engine.playback.player.input.clock.time).floor();
    let span = |pass| Edit::Spans { pass, remove: Vec::new(), add: vec![[start, start + NEW_SCENE_BEATS]] };
    let mut project_edits = Vec::from_iter(edited.project_edit.or(edited.new_scene.map(span)));
    if let PassEdit::Remove(pass) = edit
        && engine.project.data().timeline.scenes.contains_key(pass)
    {
        project_edits.push(Edit::AlwaysRun(pass.clone()));
    }
    if let PassEdit::AddTransition(pass, _) | PassEdit::SetTransition(pass, _) = edit {
        project_edits.extend(overlaps_for(pass, engine));
    }
    Ok((Step::of(&manifest, files.source(&manifest)?.text, edited.text), project_edits))
}

/// A transition runs only where one scene ends within another. So the scenes on the same target that end just as one of
/// `pass` begins, or that run all through it, are made to end a little after its start.
fn overlaps_for(pass: &str, engine: &Engine) -> Vec<Edit> {
    let (timeline, passes) =
        (&engine.project.data().timeline, engine.sketch.plan.as_deref().map_or(&[][..], Plan::passes));
    let Some((index, own)) = passes.iter().position(|it| it.desc.name == pass).zip(timeline.scenes.get(pass)) else {
        return Vec::new();
    };
    let length = timeline.tempo.beat(engine.playback.player.length().of_content().unwrap_or_default());
    let whole = [0.0, own.iter().map(|[_, end]| *end).fold(length, f64::max)];
    let mut edits = Vec::new();
    for (other_index, other) in passes.iter().enumerate() {
        if other_index == index || other.writes != passes[index].writes || other.desc.transition_of.is_some() {
            continue;
        }
        let (stored, is_under) = (timeline.scenes.get(&other.desc.name).map(|it| it.to_vec()), other_index < index);
        let Some(before) = stored.clone().or(is_under.then(|| vec![whole])) else { continue };
        let mut after = before.clone();
        for &[start, end] in own.iter() {
            let lead_in = |&[from, to]: &Span| {
                if from < start && (to == start || (is_under && to >= end)) {
                    vec![[from, start + TRANSITION_BEATS.min((end - start) / 2.0)], [end, to]]
                } else {
                    vec![[from, to]]
                }
            };
            after = after.iter().flat_map(lead_in).filter(|[from, to]| from < to).collect();
        }
        if after != before {
            edits.push(Edit::Spans { pass: other.desc.name.clone(), remove: stored.unwrap_or_default(), add: after });
        }
    }
    edits
}

/// The kind of Shadertoy tab that a command adds, with its first code. Common has no kind.
fn tab_for(action: &Action) -> Option<(Option<PassKind>, String)> {
    let template = match action {
        Action::AskForName(Naming::NewInclude) => {
            return Some((None, "// Every other tab can use this code.\n".into()));
        }
        Action::Edit(PassEdit::Add(NewPass::Template(template))) => template,
        _ => return None,
    };
    let kind = match template {
        PassTemplate::Buffer => PassKind::Buffer,
        PassTemplate::Cube => PassKind::Cube,
        PassTemplate::Sound => PassKind::Sound,
        _ => return None,
    };
    Some((Some(kind), template.code(true).0))
}

fn add_tab((kind, code): (Option<PassKind>, String), engine: &Engine, editor: &mut Editor) -> Result<Step> {
    let file = editor.workspace.sketch().to_owned();
    let source = files::Files::default().source(&file)?;
    let [text, title] = shadertoy::with_new_tab(&source, &engine.sketch.request, kind, &code)?;
    let tabs = shadertoy::tabs(&text, editor.workspace.project()).unwrap_or_default();
    let tab = tabs.into_iter().map(|(tab, _)| tab.name).find(|name| name.ends_with(&title));
    editor.show_tab(Address { file: file.clone(), tab });
    Ok(Step::of(&file, source.text, text))
}

/// The name as that of a file which `#include` can spell.
fn include_name(typed: &str) -> Result<String> {
    let name = typed.trim();
    if name.is_empty() || name.starts_with('.') || name.contains(|c: char| c.is_control() || "/\\\"'<>:*?|".contains(c))
    {
        return Err(Error::new("give a plain file name, such as shapes.glsl"));
    }
    Ok(if name.contains('.') { name.into() } else { format!("{name}.glsl") })
}

/// A file that is there already is only included.
fn add_include(name: &str, editor: &mut Editor) -> Result<Step> {
    let name = include_name(name)?;
    let is_shader = |it: &Address| Language::of(&it.file) == Language::Glsl && !built_in::contains(&it.file);
    let tabs = editor.workspace.documents.iter().map(|document| document.address.clone());
    let including = editor.front_address().into_iter().chain(tabs).find(is_shader);
    let including = including.ok_or_else(|| Error::new("the sketch has no shader that could include it"))?.file;
    let (path, text) = (including.with_file_name(&name), editor.workspace.text_of(&including).unwrap_or_default());
    if files::identity(&path) == including {
        return Err(Error::new("a file cannot include itself"));
    }
    if !path.exists() {
        files::create_all(Path::new(""), &[(path.clone(), b"#pragma once\n\n".to_vec())])?;
    }
    editor.show_tab(address_of(&path));
    let new = authoring::with_include(&text, &name);
    Ok(Step::of(&including, text, new))
}

fn edit_include(place: &IncludePlace, edit: &IncludeEdit, workspace: &Workspace) -> Result<Step> {
    let text = workspace.text_of(&place.file).unwrap_or_default();
    let new = edit.apply(&text, place.index).ok_or_else(|| no_such_include(place))?;
    Ok(Step::of(&place.file, text, new))
}

fn no_such_include(place: &IncludePlace) -> Error {
    Error::in_file(&place.file, "no longer has that `#include`")
}

/// The copy has any unsaved text of the original.
fn duplicate_include(place: &IncludePlace, editor: &mut Editor) -> Result<Step> {
    let text = editor.workspace.text_of(&place.file).unwrap_or_default();
    let original =
        IncludeLine::all(&text).get(place.index).ok_or_else(|| no_such_include(place))?.file(&text, &place.file);
    let content = files::Files::default().with_unsaved(editor.workspace.unsaved()).source(&original)?.text;
    let (stem, extension) = (files::stem(&original), files::extension(&original));
    let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let copy = first_free(|number| original.with_file_name(format!("{stem}{}.{extension}", number + 1)));
    files::create_all(Path::new(""), &[(copy.clone(), content.into_bytes())])?;
    editor.show_tab(address_of(&copy));
    let name = copy.file_name().unwrap_or_default().to_string_lossy();
    edit_include(place, &IncludeEdit::ReplaceWith(name.into()), &editor.workspace)
}

/// Gives an included file another name, or without one stops including it.
fn change_include(file: &Path, name: Option<&str>, workspace: &Workspace) -> Result<Step> {
    let name = name.map(include_name).transpose()?;
    let mut step =
        Step { renamed: name.as_ref().map(|name| [file.into(), file.with_file_name(name)]), ..Step::default() };
    for document in workspace.documents.iter().filter(|it| !it.is_library() && it.address.tab.is_none()) {
        let (path, old) = (&document.address.file, document.buffer.text().to_string());
        let new = authoring::with_include_renamed(&old, path, file, name.as_deref());
        if new == old {
            continue;
        }
        // Discarding the unsaved text would leave it naming a file that is gone.
        if name.is_some() && document.is_modified() {
            return Err(Error::new(format!("{} has to be saved first", document.title())));
        }
        step.texts.push((path.clone(), [old, new]));
    }
    if step.texts.is_empty() && step.renamed.as_ref().is_none_or(|[old, new]| old != new) {
        return Err(Error::in_file(file, "is not included from a folder of the sketch"));
    }
    Ok(step)
}
