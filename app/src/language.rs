//! The languages that a shader can be converted to. All but WGSL are written by naga.

use clap::ValueEnum;
use naga::back::{hlsl, msl, spv};
use shadepad_sketch::error::{Error, Result, with_causes};
use shadepad_sketch::plan::program;
use shaderc_core::Program;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Language {
    Wgsl,
    Spirv,
    Msl,
    Hlsl,
}

impl Language {
    pub(crate) fn write(self, program: &Program) -> Result<Vec<u8>> {
        let (module, info) = program::validate(program)?;
        // With a loop budget every loop ends, so naga need not count iterations too.
        let has_budget =
            program.reflection.entry_points.iter().any(|entry| program.most_operations(entry.stage).is_some());
        let force_loop_bounding = !has_budget;
        let (name, converted) = match self {
            Self::Wgsl => return Ok(program.wgsl.clone().into_bytes()),
            Self::Spirv => ("SPIR-V", to_spirv(&module, &info, force_loop_bounding)),
            Self::Msl => ("MSL", to_msl(&module, &info, force_loop_bounding)),
            Self::Hlsl => ("HLSL", to_hlsl(&module, &info, force_loop_bounding)),
        };
        converted
            .map_err(|error| Error::new(format!("this cannot be converted to {name}: {}", with_causes(error.as_ref()))))
    }
}

type Converted = Result<Vec<u8>, Box<dyn std::error::Error>>;

fn to_spirv(module: &naga::Module, info: &naga::valid::ModuleInfo, force_loop_bounding: bool) -> Converted {
    let words = spv::write_vec(
        module,
        info,
        &spv::Options { lang_version: (1, 3), force_loop_bounding, ..Default::default() },
        None,
    )?;
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

fn to_msl(module: &naga::Module, info: &naga::valid::ModuleInfo, force_loop_bounding: bool) -> Converted {
    let options = msl::Options { lang_version: (3, 1), force_loop_bounding, ..Default::default() };
    let (text, translation) = msl::write_string(module, info, &options, &msl::PipelineOptions::default())?;
    // An entry point that cannot be written is left out of the text, and its error is put here.
    translation.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok(text.into_bytes())
}

fn to_hlsl(module: &naga::Module, info: &naga::valid::ModuleInfo, force_loop_bounding: bool) -> Converted {
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, force_loop_bounding, ..Default::default() };
    let mut text = String::new();
    let reflection =
        hlsl::Writer::new(&mut text, &options, &hlsl::PipelineOptions::default()).write(module, info, None)?;
    reflection.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok(text.into_bytes())
}
