//! Gives each entry point its inputs and outputs.
//!
//! GLSL's are globals that any function may use, and a `return` from `main` keeps them. So they stay private
//! variables, which the entry point fills before it calls `main` and hands on afterwards.

use super::Pass;
use super::workgroup_ids::WORKGROUP_IDS;
use crate::Stage;
use crate::analysis::{Analysis, Port, Reach};
use crate::ir::{
    Block, BuiltinIo, ExprId, FunctionId, GlobalId, Member, Mode, Sampling, Space, Stmt, StmtKind, TypeId, Variable,
};
use crate::reflect::{Interpolation, Scalar};

const VEC4: TypeId = TypeId::vector(Scalar::Float, 4);

/// One member of the struct that enters or leaves a stage.
struct Field {
    name: String,
    attributes: String,
    ty: TypeId,
    /// For an input, the place that it is stored to; for an output, its value.
    expr: ExprId,
}

pub(super) fn run(pass: &mut Pass, analysis: &Analysis) {
    for (index, (reach, interface)) in analysis.reaches.iter().zip(&analysis.interfaces).enumerate() {
        let (stage, function) = (pass.module.entry_points[index].stage, pass.module.entry_points[index].function);
        let mut inputs = builtins(pass, reach, false);
        inputs.extend(located(pass, &interface.inputs, stage == Stage::Fragment));
        let mut outputs = builtins(pass, reach, true);
        outputs.extend(located(pass, &interface.outputs, stage == Stage::Vertex));
        match stage {
            Stage::Vertex => to_clip_space(pass, &mut outputs),
            _ => outputs.iter_mut().filter(|it| it.attributes.starts_with("@location")).for_each(|it| widen(pass, it)),
        }
        // WGSL counts a struct as the same for a whole workgroup only if all of its members are.
        let (shared, own): (Vec<_>, Vec<_>) =
            inputs.into_iter().partition(|it| WORKGROUP_IDS.contains(&it.name.as_str()));
        let mut body = receive(pass, function, ["group", "WorkgroupInput"], &shared);
        body.extend(receive(pass, function, ["input", &format!("{stage:?}Input")], &own));
        body.append(&mut pass.module.functions[function].body);
        body.extend(hand_on(pass, function, &format!("{stage:?}Output"), &outputs));
        pass.module.functions[function].body = body;
    }
}

fn builtins(pass: &mut Pass, reach: &Reach, outputs: bool) -> Vec<Field> {
    let field = |id: GlobalId| {
        let global = pass.module.globals[id];
        let Space::Io(io) = global.space else { return None };
        let BuiltinIo::Native(name) = io.builtin.filter(|_| io.is_output == outputs)? else { return None };
        let mut expr = pass.module.global(id);
        if pass.module.types.is_array(global.variable.ty) {
            expr = pass.module.part(expr, 0);
        }
        let ty = if pass.module.ty(expr) == TypeId::INT { TypeId::UINT } else { pass.module.ty(expr) };
        let invariant = if global.variable.decorations.invariant && name == "position" { " @invariant" } else { "" };
        Some(Field { name: name.into(), attributes: format!("@builtin({name}){invariant}"), ty, expr })
    };
    let mut reached: Vec<_> = reach.globals.iter().copied().collect();
    reached.sort_by_key(|global| global.index());
    reached.into_iter().filter_map(field).collect()
}

/// A field for each location: an array's elements and a matrix's columns travel one by one.
fn located(pass: &mut Pass, ports: &[Port], is_interpolated: bool) -> Vec<Field> {
    let mut fields = Vec::new();
    for port in ports.iter().filter(|port| port.used) {
        let root = pass.module.global(port.global);
        let leaf = port.path.iter().fold(root, |whole, &position| pass.module.part(whole, position));
        let mut parts = vec![leaf];
        for count in [port.length, (port.ty.columns > 1).then_some(port.ty.columns.into())].into_iter().flatten() {
            let wholes = std::mem::take(&mut parts).into_iter().flat_map(|whole| (0..count).map(move |at| (whole, at)));
            parts.extend(wholes.map(|(whole, at)| pass.module.part(whole, at)));
        }
        let interpolation = if is_interpolated { interpolation(port) } else { String::new() };
        fields.extend((port.location..).zip(parts).map(|(location, expr)| Field {
            name: port.name.trim_end_matches("[0]").into(),
            attributes: format!("@location({location}){interpolation}"),
            ty: pass.module.ty(expr),
            expr,
        }));
    }
    fields
}

fn interpolation(port: &Port) -> String {
    let sampling = match port.sampling {
        None => "",
        Some(Sampling::Centroid) => ", centroid",
        Some(Sampling::Sample) => ", sample",
    };
    match port.interpolation {
        Interpolation::Smooth if sampling.is_empty() => String::new(),
        Interpolation::Smooth => format!(" @interpolate(perspective{sampling})"),
        Interpolation::NoPerspective => format!(" @interpolate(linear{sampling})"),
        Interpolation::Flat => " @interpolate(flat)".into(),
    }
}

/// Flips y, so that rows come out in OpenGL's order, and brings z from -w..w to 0..w.
fn to_clip_space(pass: &mut Pass, outputs: &mut Vec<Field>) {
    match outputs.iter_mut().find(|field| field.attributes.starts_with("@builtin(position)")) {
        Some(position) => {
            let body = || "return vec4f(p.x, -p.y, 0.5 * (p.z + p.w), p.w);".into();
            position.expr = pass.helper("clip_position", "p", &[position.expr], VEC4, body);
        }
        None => {
            let (attributes, expr) = ("@builtin(position)".into(), pass.module.number(VEC4, 0));
            outputs.insert(0, Field { name: "position".into(), attributes, ty: VEC4, expr });
        }
    }
}

/// A colour with four components suits every format of target.
fn widen(pass: &mut Pass, colour: &mut Field) {
    let (size, scalar) = (colour.ty.rows(), colour.ty.scalar().unwrap_or(Scalar::Float));
    let filling = (size..4).map(|component| pass.module.number(TypeId::vector(scalar, 1), (component == 3).into()));
    let parts: Vec<_> = [colour.expr].into_iter().chain(filling).collect();
    colour.ty = TypeId::vector(scalar, 4);
    colour.expr = pass.module.construct(colour.ty, &parts);
}

fn struct_of(pass: &mut Pass, function: FunctionId, name: &str, fields: &[Field]) -> TypeId {
    let (symbols, span) = (&mut pass.context.symbols, pass.module.functions[function].span);
    let member = |field: &Field| Member {
        variable: Variable::new(symbols.intern(&field.name), field.ty, span),
        attributes: field.attributes.clone(),
    };
    let members = fields.iter().map(member).collect();
    pass.module.types.add_struct(symbols.intern(name), span, members)
}

fn receive(pass: &mut Pass, function: FunctionId, [name, type_name]: [&str; 2], fields: &[Field]) -> Block {
    if fields.is_empty() {
        return Block::new();
    }
    let (ty, span) = (struct_of(pass, function, type_name, fields), pass.module.functions[function].span);
    let parameter = pass.new_local(name, ty, span);
    let module = &mut *pass.module;
    module.locals[parameter].mode = Some(Mode::In);
    module.functions[function].parameters.push(parameter);
    let input = module.local(parameter);
    let store = |(index, field): (u32, &Field)| {
        let member = module.member(input, index);
        StmtKind::Store(field.expr, module.cast(member, module.ty(field.expr))).at(span)
    };
    (0..).zip(fields).map(store).collect()
}

fn hand_on(pass: &mut Pass, function: FunctionId, name: &str, fields: &[Field]) -> Option<Stmt> {
    if fields.is_empty() {
        return None;
    }
    let (ty, module) = (struct_of(pass, function, name, fields), &mut *pass.module);
    module.functions[function].result = ty;
    let values: Vec<_> = fields.iter().map(|field| module.cast(field.expr, field.ty)).collect();
    Some(StmtKind::Return(Some(module.construct(ty, &values))).at(module.functions[function].span))
}
