//! Built-in variables and constants. Each joins the module when it is first mentioned.

use crate::Stage::{self, Compute, Fragment, Vertex};
use crate::check::Checker;
use crate::check::qualifiers::{Class, Qualifiers};
use crate::diagnostic::Outcome;
use crate::ir::{BuiltinIo, ExprId, ExprKind, Global, GlobalId, Io, Space, TypeId, Variable};
use crate::language::{NEVER, Since, since};
use crate::reflect::Scalar;
use crate::syntax::ast::Name;

struct Row {
    name: &'static str,
    stage: Stage,
    is_output: bool,
    ty: TypeId,
    /// For an array.
    length: Option<u32>,
    since: Since,
    /// `None` for a colour output, which has a location like any other.
    builtin: Option<BuiltinIo>,
}

const fn input(name: &'static str, stage: Stage, ty: TypeId, since: Since, native: &'static str) -> Row {
    let builtin = if native.is_empty() { BuiltinIo::Absent } else { BuiltinIo::Native(native) };
    Row { name, stage, is_output: false, ty, length: None, since, builtin: Some(builtin) }
}

const fn output(name: &'static str, stage: Stage, ty: TypeId, since: Since, native: &'static str) -> Row {
    Row { is_output: true, ..input(name, stage, ty, since, native) }
}

const VEC2: TypeId = TypeId::vector(Scalar::Float, 2);
const VEC4: TypeId = TypeId::vector(Scalar::Float, 4);
const UVEC3: TypeId = TypeId::vector(Scalar::Uint, 3);
const DRAW_BUFFERS: u32 = 8;

#[rustfmt::skip]
const VARIABLES: &[Row] = &[
    output("gl_Position", Vertex, VEC4, Since::ALWAYS, "position"),
    output("gl_PointSize", Vertex, TypeId::FLOAT, Since::ALWAYS, ""),
    input("gl_VertexID", Vertex, TypeId::INT, Since::MODERN, "vertex_index"),
    input("gl_InstanceID", Vertex, TypeId::INT, since(300, 140), "instance_index"),
    input("gl_VertexIndex", Vertex, TypeId::INT, Since::VULKAN, "vertex_index"),
    input("gl_InstanceIndex", Vertex, TypeId::INT, Since::VULKAN, "instance_index"),

    input("gl_FragCoord", Fragment, VEC4, Since::ALWAYS, "position"),
    input("gl_FrontFacing", Fragment, TypeId::BOOL, Since::ALWAYS, "front_facing"),
    input("gl_PointCoord", Fragment, VEC2, Since::ALWAYS, ""),
    input("gl_HelperInvocation", Fragment, TypeId::BOOL, since(310, 450), ""),
    input("gl_SampleID", Fragment, TypeId::INT, Since::SAMPLES, "sample_index"),
    Row { length: Some(1), ..input("gl_SampleMaskIn", Fragment, TypeId::INT, Since::SAMPLES, "sample_mask") },
    Row { length: Some(1), ..output("gl_SampleMask", Fragment, TypeId::INT, Since::SAMPLES, "sample_mask") },
    output("gl_FragDepth", Fragment, TypeId::FLOAT, since(300, 110), "frag_depth"),
    output("gl_FragDepthEXT", Fragment, TypeId::FLOAT, since(NEVER, NEVER).or(&["frag_depth"]), "frag_depth"),
    Row { builtin: None, ..output("gl_FragColor", Fragment, VEC4, Since::LEGACY, "") },
    Row { builtin: None, length: Some(DRAW_BUFFERS), ..output("gl_FragData", Fragment, VEC4, Since::LEGACY, "") },

    input("gl_NumWorkGroups", Compute, UVEC3, Since::ALWAYS, "num_workgroups"),
    input("gl_WorkGroupID", Compute, UVEC3, Since::ALWAYS, "workgroup_id"),
    input("gl_LocalInvocationID", Compute, UVEC3, Since::ALWAYS, "local_invocation_id"),
    input("gl_GlobalInvocationID", Compute, UVEC3, Since::ALWAYS, "global_invocation_id"),
    input("gl_LocalInvocationIndex", Compute, TypeId::UINT, Since::ALWAYS, "local_invocation_index"),
];

/// WebGPU's default limits, in GLSL's terms.
const CONSTANTS: &[(&str, &[i32])] = &[
    ("gl_MaxVertexAttribs", &[16]),
    ("gl_MaxVertexUniformVectors", &[4096]),
    ("gl_MaxVertexUniformComponents", &[16384]),
    ("gl_MaxFragmentUniformVectors", &[4096]),
    ("gl_MaxFragmentUniformComponents", &[16384]),
    ("gl_MaxVaryingVectors", &[16]),
    ("gl_MaxVaryingFloats", &[64]),
    ("gl_MaxVaryingComponents", &[64]),
    ("gl_MaxVertexOutputVectors", &[16]),
    ("gl_MaxFragmentInputVectors", &[16]),
    ("gl_MaxTextureImageUnits", &[16]),
    ("gl_MaxVertexTextureImageUnits", &[16]),
    ("gl_MaxComputeTextureImageUnits", &[16]),
    ("gl_MaxCombinedTextureImageUnits", &[32]),
    ("gl_MaxImageUnits", &[4]),
    ("gl_MaxDrawBuffers", &[DRAW_BUFFERS as i32]),
    ("gl_MinProgramTexelOffset", &[-8]),
    ("gl_MaxProgramTexelOffset", &[7]),
    ("gl_MaxComputeWorkGroupCount", &[65535, 65535, 65535]),
    ("gl_MaxComputeWorkGroupSize", &[256, 256, 64]),
];

/// The starts of the names of variables that WebGPU cannot supply, and what it lacks.
#[rustfmt::skip]
const UNSUPPORTED: [(&[&str], &str); 4] = [
    (&["gl_ModelView", "gl_Projection", "gl_Normal", "gl_TextureMatrix", "gl_TexCoord", "gl_MultiTexCoord", "gl_Color",
        "gl_FrontColor", "gl_BackColor", "gl_Vertex", "gl_Light", "gl_FrontMaterial", "gl_Fog"], "fixed-function state"),
    (&["gl_ClipDistance", "gl_CullDistance", "gl_ClipVertex"], "clip planes in its core"),
    (&["gl_Layer", "gl_ViewportIndex", "gl_InvocationID", "gl_Tess"], "geometry or tessellation stages"),
    (&["gl_Primitive", "gl_SamplePosition", "gl_NumSamples", "gl_DrawID", "gl_Base"], "such built-in value"),
];

/// With the type of each, and whether it is an array of that.
pub(in crate::check) fn stage_variables(stage: Stage) -> impl Iterator<Item = (&'static str, TypeId, bool)> {
    VARIABLES.iter().filter(move |row| row.stage == stage).map(|row| (row.name, row.ty, row.length.is_some()))
}

pub(in crate::check) fn variable_names<'a>() -> impl Iterator<Item = &'a str> {
    VARIABLES.iter().map(|row| row.name).chain(CONSTANTS.iter().map(|entry| entry.0)).chain(["gl_WorkGroupSize"])
}

impl Checker<'_> {
    pub(in crate::check) fn builtin_variable(&mut self, name: Name) -> Outcome<ExprId> {
        let text = self.text(name.symbol).to_owned();
        if let Some(row) = VARIABLES.iter().find(|row| row.name == text) {
            let global = self.stage_builtin(row, name)?;
            return Ok(self.global_use(global, name.span));
        }
        let (ty, words): (_, Vec<u32>) = match (CONSTANTS.iter().find(|entry| entry.0 == text), &*text) {
            (Some((_, values)), _) => {
                (TypeId::INT.with_size(values.len() as u8), values.iter().map(|value| value.cast_unsigned()).collect())
            }
            (_, "gl_DepthRange") => (self.depth_range_type(name), [0.0, 1.0, 1.0].map(f32::to_bits).into()),
            (_, "gl_WorkGroupSize") => match self.workgroup_size {
                Some(size) => (UVEC3, size.into()),
                None => return self.error(name.span, "the workgroup's size has not been declared yet").fail(),
            },
            _ => {
                let lacking = UNSUPPORTED.iter().find(|(starts, _)| starts.iter().any(|start| text.starts_with(start)));
                return match lacking {
                    Some((_, what)) => self.unsupported(name.span, format_args!("{what}, which `{text}` needs")),
                    None => self.unknown(name, "variable"),
                };
            }
        };
        let constant = self.module.add_constant(&words);
        Ok(self.module.add(ExprKind::Constant(constant), ty, name.span))
    }

    fn depth_range_type(&mut self, name: Name) -> TypeId {
        let symbols = &mut self.context.symbols;
        let members =
            ["near", "far", "diff"].map(|it| Variable::new(symbols.intern(it), TypeId::FLOAT, name.span).into());
        self.module.types.add_struct(symbols.intern("gl_DepthRangeParameters"), name.span, members.into())
    }

    fn stage_builtin(&mut self, row: &Row, name: Name) -> Outcome<GlobalId> {
        if row.stage != self.stage {
            let message =
                format!("`{}` belongs to {} shaders, and this is a {} shader", row.name, row.stage, self.stage);
            return self.error(name.span, message).fail();
        }
        // Two names of one value are one variable.
        let same =
            |other: &&Row| (other.stage, other.is_output, other.builtin) == (row.stage, row.is_output, row.builtin);
        let is_native = matches!(row.builtin, Some(BuiltinIo::Native(_)));
        let key = VARIABLES.iter().find(same).filter(|_| is_native).unwrap_or(row).name;
        if let Some(&global) = self.builtin_variables.get(key) {
            return Ok(global);
        }
        self.require_name(row.since, name);
        let ty = row.length.map_or(row.ty, |length| self.module.types.array(row.ty, length));
        let io = Io { stage: row.stage, is_output: row.is_output, builtin: row.builtin, block: None };
        let mut global = Global::new(Variable::new(name.symbol, ty, name.span), Space::Io(io));
        if row.name.starts_with("gl_Point") {
            self.warning(name.span, format!("points are one pixel wide on WebGPU, so `{}` has no use", row.name));
            global.value = (!row.is_output).then(|| self.module.add_constant(&[0.5f32.to_bits(); 2]));
        }
        let global = self.module.globals.add(global);
        self.builtin_variables.insert(key, global);
        Ok(global)
    }

    /// Whether this declaration only restates a built-in variable, as `layout(depth_less) out float gl_FragDepth;`
    /// does.
    pub(in crate::check) fn redeclare_builtin(&mut self, qualifiers: &Qualifiers, name: Name) -> Outcome<bool> {
        let row = VARIABLES.iter().find(|row| row.name == self.text(name.symbol));
        let Some(row) = row.filter(|_| qualifiers.has(Class::Storage)) else { return Ok(false) };
        self.require(Since::DESKTOP, name.span, "declaring a built-in variable again");
        let global = self.stage_builtin(row, name)?;
        self.module.globals[global].variable.decorations.invariant |= qualifiers.decorations.invariant;
        Ok(true)
    }
}
