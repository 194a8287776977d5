//! A sound shader as a plan of its own, which draws one block of samples in each frame.

use shaderc_core::reflect::ViewDimension;

use super::{Plan, Step, TargetDesc, base_name};
use crate::model::{Content, Draw, Format, Generated, Input, SOUND_BLOCK_SIDE, Size, Sketch, Work};
use crate::named::Named;

impl Plan {
    pub fn sound(&self) -> Option<Self> {
        let subject = self.passes().iter().find(|step| matches!(step.pass.work, Work::Sound))?;
        let mut pass = subject.pass.clone();
        pass.work = Work::Draw(Draw::over(Sketch::SCREEN));
        // Sound is made ahead of time, so it can read only what does not change.
        let lasting = |input: &Input| match input.content {
            Content::Image(_) => input.clone(),
            _ => Input::generated(Generated::Nothing),
        };
        let (inputs, writes) = (subject.inputs.iter().map(lasting).collect(), vec![Sketch::SCREEN.into()]);
        let desc = TargetDesc {
            name: Sketch::SCREEN.into(),
            size: Size::fixed(SOUND_BLOCK_SIDE, SOUND_BLOCK_SIDE),
            shape: ViewDimension::D2,
            format: Format::RGBA32F,
            is_drawn: true,
            is_stored: false,
            has_mipmaps: false,
            has_feedback: false,
            origin: None,
        };
        let controls =
            subject.used_uniforms().filter_map(|uniform| self.control(base_name(uniform))).cloned().collect();
        Some(Self {
            name: self.name.clone(),
            steps: vec![Step { inputs, writes, ..Step::new(pass, subject.program.clone()) }],
            targets: Named::from_iter([desc]),
            buffers: Named::default(),
            controls,
            screen: Some(Sketch::SCREEN.into()),
            is_transparent: false,
            camera: self.camera,
            soundtrack: None,
        })
    }
}
