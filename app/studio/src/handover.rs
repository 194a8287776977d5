//! Bakes a sketch in the form that a file's name asks for. The window and `shadepad bake` both go through this.

use std::path::Path;

use shadepad_engine::bake::{self, Baked, Page, PageOptions};
use shadepad_engine::player::Loaded;
use shadepad_engine::render::{AdapterOptions, Gpu};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Result, catch_panic, first_error};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::project::ProjectData;
use shadepad_sketch::request::Request;

use crate::program;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// One pass as GLSL for Shadertoy's Image tab.
    ShadertoyFile,
    ShadertoyProject,
    Page,
    Program,
}

impl Format {
    /// `None` unless the extension names a format. Any name will do for [`Self::ShadertoyFile`].
    pub fn of(path: &Path) -> Option<Self> {
        match files::extension(path).as_str() {
            "json" => Some(Self::ShadertoyProject),
            "html" | "htm" => Some(Self::Page),
            "zip" => Some(Self::Program),
            _ => None,
        }
    }
}

/// All that baking needs, so that the user may go on to change the sketch meanwhile.
pub struct Handover {
    /// Its constants have the values of `controls`.
    pub request: Request,
    pub controls: Controls,
    pub project: ProjectData,
    pub page: PageOptions,
    pub graphics: AdapterOptions,
}

impl Handover {
    /// Also returns the record of the files that were read, none of which the result may replace.
    pub fn bake(&self, format: Format) -> Result<(Baked, Files)> {
        let Self { request, controls, project, page, graphics } = self;
        let mut files = request.source.files();
        let baked = catch_panic(|| match format {
            Format::ShadertoyFile => bake::bake_file(request, controls, &mut files),
            Format::ShadertoyProject => bake::bake_project(request, controls, &mut files),
            Format::Page => Page { request, controls, project, options: *page, graphics }.bake(&mut files),
            Format::Program => {
                let sketch = Loaded::build(Gpu::headless(graphics)?, request.clone()).map_err(first_error)?;
                let baked = program::bake(&sketch, controls, project);
                files = sketch.files;
                baked
            }
        })??;
        Ok((baked, files))
    }
}
