//! Reads a list of qualifiers into what they say, and checks that each may stand where it does.

use smallvec::SmallVec;

use super::Checker;
use crate::diagnostic::{Outcome, nearest};
use crate::ir::{Decorations, Packing, Sampling};
use crate::language::{NEVER, Since, since};
use crate::reflect::{Interpolation, Precision, Scalar};
use crate::source::Span;
use crate::symbol::{Symbol, sym};
use crate::syntax::ast::{self, ExpressionId, Name};

/// The kinds of qualifier. Up to `Precision`, they stand in the order that older versions demand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Precise,
    Invariant,
    Interpolation,
    Sampling,
    Const,
    Storage,
    Precision,
    Memory,
    Location,
    Binding,
    Packing,
    MatrixOrder,
    Offset,
    Format,
    WorkgroupSize,
    /// Advice to the driver, which changes no result.
    Hint,
}

#[derive(Clone, Default)]
pub(super) struct Qualifiers {
    pub decorations: Decorations,
    pub packing: Option<Packing>,
    pub workgroup_size: [Option<u32>; 3],
    /// What the texels of the image format are.
    pub format_scalar: Option<Scalar>,
    written: SmallVec<[(Class, Name); 2]>,
}

impl Qualifiers {
    pub(super) fn find(&self, class: Class) -> Option<Name> {
        self.written.iter().find(|entry| entry.0 == class).map(|entry| entry.1)
    }

    pub(super) fn has(&self, class: Class) -> bool {
        self.find(class).is_some()
    }

    pub(super) fn exceeds(&self, allowed: &[Class]) -> bool {
        self.written.iter().any(|entry| !allowed.contains(&entry.0))
    }

    pub(super) fn storage(&self) -> Option<Symbol> {
        self.find(Class::Storage).map(|name| name.symbol)
    }
}

/// GLSL's name of each image format, and WebGPU's.
const FORMATS: &[(&str, &str)] = &[
    ("rgba32f", "rgba32float"),
    ("rgba16f", "rgba16float"),
    ("rg32f", "rg32float"),
    ("rg16f", "rg16float"),
    ("r11f_g11f_b10f", "rg11b10ufloat"),
    ("r32f", "r32float"),
    ("r16f", "r16float"),
    ("rgba16", "rgba16unorm"),
    ("rgb10_a2", "rgb10a2unorm"),
    ("rgba8", "rgba8unorm"),
    ("rg16", "rg16unorm"),
    ("rg8", "rg8unorm"),
    ("r16", "r16unorm"),
    ("r8", "r8unorm"),
    ("rgba16_snorm", "rgba16snorm"),
    ("rgba8_snorm", "rgba8snorm"),
    ("rg16_snorm", "rg16snorm"),
    ("rg8_snorm", "rg8snorm"),
    ("r16_snorm", "r16snorm"),
    ("r8_snorm", "r8snorm"),
    ("rgba32i", "rgba32sint"),
    ("rgba16i", "rgba16sint"),
    ("rgba8i", "rgba8sint"),
    ("rg32i", "rg32sint"),
    ("rg16i", "rg16sint"),
    ("rg8i", "rg8sint"),
    ("r32i", "r32sint"),
    ("r16i", "r16sint"),
    ("r8i", "r8sint"),
    ("rgba32ui", "rgba32uint"),
    ("rgba16ui", "rgba16uint"),
    ("rgb10_a2ui", "rgb10a2uint"),
    ("rgba8ui", "rgba8uint"),
    ("rg32ui", "rg32uint"),
    ("rg16ui", "rg16uint"),
    ("rg8ui", "rg8uint"),
    ("r32ui", "r32uint"),
    ("r16ui", "r16uint"),
    ("r8ui", "r8uint"),
];

const COMMON_LAYOUTS: [&str; 12] = [
    "location",
    "binding",
    "set",
    "offset",
    "align",
    "std140",
    "std430",
    "row_major",
    "column_major",
    "local_size_x",
    "local_size_y",
    "local_size_z",
];

impl Checker<'_> {
    /// A qualifier that is wrong is reported and left out.
    pub(super) fn qualifiers(&mut self, list: &[ast::Qualifier]) -> Qualifiers {
        let mut all = Qualifiers::default();
        for qualifier in list {
            if qualifier.word.symbol == sym::LAYOUT {
                self.require_name(
                    since(300, 140).or(&["explicit_attrib_location", "uniform_buffer_object"]),
                    qualifier.word,
                );
            } else if let Ok(class) = self.qualifier(qualifier.word, &mut all.decorations) {
                self.check_order(&all, class, qualifier.word);
                all.written.push((class, qualifier.word));
            }
            for &(name, value) in &qualifier.layout {
                let class = self.layout_qualifier(name, value, &mut all);
                all.written.extend(class.map(|class| (class, name)));
            }
            // Repeats have been reported, and one of each kind is enough to find a misplaced one.
            all.written.dedup_by_key(|entry| entry.0);
        }
        all
    }

    /// Reports each qualifier that is of none of the `allowed` classes.
    pub(super) fn allow_only(&mut self, qualifiers: &Qualifiers, allowed: &[Class], place: &str) {
        for (_, name) in qualifiers.written.iter().filter(|entry| !allowed.contains(&entry.0)) {
            self.error(name.span, format!("`{}` cannot stand on {place}", self.text(name.symbol)));
        }
    }

    fn qualifier(&mut self, word: Name, into: &mut Decorations) -> Outcome<Class> {
        let (class, feature) = match word.symbol {
            sym::CONST => (Class::Const, Since::ALWAYS),
            sym::UNIFORM | sym::IN | sym::OUT | sym::INOUT => (Class::Storage, Since::ALWAYS),
            sym::ATTRIBUTE | sym::VARYING => (Class::Storage, Since::LEGACY),
            sym::BUFFER => (Class::Storage, Since::STORAGE),
            sym::SHARED => (Class::Storage, Since::COMPUTE),
            sym::LOWP | sym::MEDIUMP | sym::HIGHP => (Class::Precision, Since::ALWAYS),
            sym::INVARIANT => (Class::Invariant, since(100, 120)),
            sym::PRECISE => (Class::Precise, Since::SHADER5),
            sym::FLAT | sym::SMOOTH => (Class::Interpolation, Since::MODERN),
            sym::NOPERSPECTIVE => (Class::Interpolation, since(NEVER, 130)),
            sym::CENTROID => (Class::Sampling, since(300, 120)),
            sym::SAMPLE => (Class::Sampling, Since::SAMPLES),
            sym::PATCH => return self.unsupported(word.span, "tessellation stages, which `patch` is for"),
            sym::SUBROUTINE => return self.unsupported(word.span, "subroutines"),
            _ => (Class::Memory, Since::IMAGES.or(&["shader_image_load_store", "shader_storage_buffer_object"])),
        };
        self.require_name(feature, word);
        match word.symbol {
            sym::LOWP => into.precision = Some(Precision::Lowp),
            sym::MEDIUMP => into.precision = Some(Precision::Mediump),
            sym::HIGHP => into.precision = Some(Precision::Highp),
            sym::INVARIANT => into.invariant = true,
            sym::FLAT => into.interpolation = Some(Interpolation::Flat),
            sym::SMOOTH => into.interpolation = Some(Interpolation::Smooth),
            sym::NOPERSPECTIVE => into.interpolation = Some(Interpolation::NoPerspective),
            sym::CENTROID => into.sampling = Some(Sampling::Centroid),
            sym::SAMPLE => into.sampling = Some(Sampling::Sample),
            sym::READONLY => into.readonly = true,
            sym::WRITEONLY => into.writeonly = true,
            _ => {}
        }
        Ok(class)
    }

    fn check_order(&mut self, before: &Qualifiers, class: Class, word: Name) {
        let Some(&(_, other)) = before.written.iter().find(|it| (class..=Class::Precision).contains(&it.0)) else {
            return;
        };
        let text = self.text(word.symbol);
        if let Some(same) = before.find(class) {
            let message = format!("`{text}` cannot be combined with `{}`", self.text(same.symbol));
            let report = if same.symbol == word.symbol {
                self.breach(word.span, message)
            } else {
                self.error(word.span, message)
            };
            report.related(same.span, "written here");
        } else {
            let what = format!("`{text}` after `{}`", self.text(other.symbol));
            self.require(Since::BINDINGS, word.span, what);
        }
    }

    fn layout_qualifier(&mut self, name: Name, value: Option<ExpressionId>, into: &mut Qualifiers) -> Outcome<Class> {
        let text = self.text(name.symbol).to_ascii_lowercase();
        let decorations = &mut into.decorations;
        let (slot, class, feature) = match text.as_str() {
            "location" => (&mut decorations.location, Class::Location, Since::ALWAYS),
            "binding" => (&mut decorations.binding, Class::Binding, Since::BINDINGS),
            "set" => (&mut decorations.set, Class::Binding, Since::VULKAN),
            "offset" => (&mut decorations.offset, Class::Offset, since(310, 420).or(&["enhanced_layouts"])),
            "align" => (&mut decorations.align, Class::Offset, since(NEVER, 440).or(&["enhanced_layouts"])),
            "local_size_x" => (&mut into.workgroup_size[0], Class::WorkgroupSize, Since::COMPUTE),
            "local_size_y" => (&mut into.workgroup_size[1], Class::WorkgroupSize, Since::COMPUTE),
            "local_size_z" => (&mut into.workgroup_size[2], Class::WorkgroupSize, Since::COMPUTE),
            "index" if value.is_some_and(|it| self.constant_integer(it, "`index`").is_ok_and(|index| index == 0)) => {
                return Ok(Class::Location);
            }
            // Nothing specialises a constant here, so it keeps the value that it is declared with.
            "constant_id" | "local_size_x_id" | "local_size_y_id" | "local_size_z_id" => {
                (&mut None, Class::Hint, Since::VULKAN)
            }
            _ => {
                let class = self.layout_flag(name, &text, into)?;
                return if value.is_none() {
                    Ok(class)
                } else {
                    self.error(name.span, format!("`{text}` takes no value")).fail()
                };
            }
        };
        self.require_name(feature, name);
        let Some(value) = value else {
            return self.error(name.span, format!("`{text}` needs a value, as in `{text} = 1`")).fail();
        };
        *slot = Some(self.layout_number(value, &text, name.span)?);
        Ok(class)
    }

    fn layout_number(&mut self, value: ExpressionId, what: &str, span: Span) -> Outcome<u32> {
        const LARGEST: i64 = 1 << 24;
        let least = i64::from(what == "align" || what.starts_with("local_size") && !what.ends_with("_id"));
        match self.constant_integer(value, &format!("`{what}`"))? {
            number if what == "align" && number.count_ones() != 1 => {
                self.error(span, format!("`align` must be a power of two, not {number}")).fail()
            }
            number if (least..=LARGEST).contains(&number) => Ok(number as u32),
            number => {
                self.error(span, format!("`{what}` must lie between {least} and {LARGEST}, not at {number}")).fail()
            }
        }
    }

    fn layout_flag(&mut self, name: Name, text: &str, into: &mut Qualifiers) -> Outcome<Class> {
        let packings = [
            ("shared", Packing::Shared),
            ("packed", Packing::Packed),
            ("std140", Packing::Std140),
            ("std430", Packing::Std430),
        ];
        if let Some(&(_, packing)) = packings.iter().find(|entry| entry.0 == text) {
            into.packing = Some(packing);
            return Ok(Class::Packing);
        }
        if let Some(&(_, format)) = FORMATS.iter().find(|entry| entry.0 == text) {
            let scalars = [("sint", Scalar::Int), ("uint", Scalar::Uint), ("", Scalar::Float)];
            into.format_scalar = scalars.iter().find(|entry| format.ends_with(entry.0)).map(|entry| entry.1);
            into.decorations.format = Some(format);
            return Ok(Class::Format);
        }
        match text {
            "row_major" | "column_major" => {
                into.decorations.row_major = text == "row_major";
                Ok(Class::MatrixOrder)
            }
            "push_constant" => {
                into.decorations.is_push_constant = true;
                Ok(Class::Binding)
            }
            "early_fragment_tests" | "depth_any" | "depth_greater" | "depth_less" | "depth_unchanged" => {
                Ok(Class::Hint)
            }
            "points"
            | "lines"
            | "triangles"
            | "lines_adjacency"
            | "triangles_adjacency"
            | "line_strip"
            | "triangle_strip"
            | "max_vertices"
            | "invocations"
            | "vertices"
            | "quads"
            | "isolines" => {
                self.unsupported(name.span, format_args!("geometry or tessellation stages, which `{text}` is for"))
            }
            "index"
            | "component"
            | "origin_upper_left"
            | "pixel_center_integer"
            | "input_attachment_index"
            | "xfb_buffer"
            | "xfb_offset"
            | "xfb_stride" => self.unsupported(name.span, format_args!("counterpart of the layout qualifier `{text}`")),
            _ => {
                let spelling = nearest(text, FORMATS.iter().map(|entry| entry.0).chain(COMMON_LAYOUTS));
                self.error(name.span, format!("unknown layout qualifier `{text}`")).suggest(spelling).fail()
            }
        }
    }
}
