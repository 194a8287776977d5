//! What built-in functions demand of their arguments beyond their types.

use crate::Stage;
use crate::check::Checker;
use crate::diagnostic::Outcome;
use crate::ir::{Builtin, ExprId, Image, Level, Space, TextureCall, TextureOp, Type};
use crate::language::Since;
use crate::source::Span;

impl Checker<'_> {
    pub(in crate::check) fn check_builtin_arguments(
        &mut self,
        builtin: Builtin,
        arguments: &[ExprId],
        span: Span,
    ) -> Outcome<()> {
        match (builtin, arguments.first().map(|&first| self.module.types[self.module.ty(first)])) {
            (Builtin::Texture(call), Some(Type::Image(image))) if image.is_storage() => {
                self.check_image_use(call.op, arguments[0])
            }
            (Builtin::Texture(call), Some(Type::Image(image))) => self.check_texture_use(call, image, arguments),
            (Builtin::Atomic(_), _) => self.check_atomic_memory(builtin, arguments[0]),
            (Builtin::Pow, _) => {
                let is_negative = |&word: &u32| f32::from_bits(word) < 0.0;
                if self.module.constant_words(arguments[0]).is_some_and(|words| words.iter().any(is_negative)) {
                    self.warning(span, "`pow` of a negative number is undefined, and differs between GPUs");
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn check_atomic_memory(&mut self, builtin: Builtin, place: ExprId) -> Outcome<()> {
        match self.module.root_global(place).map(|global| self.module.globals[global].space) {
            Some(Space::Buffer(_) | Space::Workgroup) => Ok(()),
            _ => self
                .error(self.module.span(place), format!("`{}` needs a `buffer` or `shared` variable", builtin.name()))
                .fail(),
        }
    }

    fn check_texture_use(&mut self, call: TextureCall, image: Image, arguments: &[ExprId]) -> Outcome<()> {
        const OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;
        let offset = call.offset_position(image);
        if let Some(offset) = offset.map(|position| arguments[position]) {
            let span = self.module.span(offset);
            let in_range = |words: &[u32]| words.iter().all(|word| OFFSETS.contains(&word.cast_signed()));
            match self.module.constant_words(offset).map(in_range) {
                None if call.op == TextureOp::Gather && call.offsets == 1 => {
                    self.require(Since::SHADER5, span, "an offset that is not constant");
                }
                None => drop(self.breach(span, "a texel offset must be constant")),
                Some(false) if call.op != TextureOp::Gather => {
                    self.breach(span, "a texel offset must lie between -8 and 7");
                }
                Some(_) => {}
            }
        }
        let extra = arguments.get(offset.map_or(2, |position| position + 1)).copied();
        let takes_reference = image.shadow && (call.op == TextureOp::Gather || image.arrayed && image.axes() == 3);
        let Some(extra) = extra.filter(|_| !takes_reference) else { return Ok(()) };
        let span = self.module.span(extra);
        if call.op == TextureOp::Gather && !(0..4).contains(&self.integer_value(extra, "the component to gather")?) {
            return self.error(span, "the component to gather must be 0, 1, 2 or 3").fail();
        }
        if (call.op, call.level) == (TextureOp::Sample, Level::Implicit) && self.stage != Stage::Fragment {
            self.breach(span, "only a fragment shader can sample with a bias");
        }
        Ok(())
    }

    fn check_image_use(&mut self, op: TextureOp, image: ExprId) -> Outcome<()> {
        let (memory, span) = (self.memory(image), self.module.span(image));
        match op {
            TextureOp::Fetch | TextureOp::Atomic(_) if memory.writeonly => {
                self.error(span, "this image is `writeonly`, and cannot be read").fail()
            }
            TextureOp::Store | TextureOp::Atomic(_) if memory.readonly => {
                self.error(span, "this image is `readonly`, and cannot be written").fail()
            }
            _ => Ok(()),
        }
    }
}
