//! Gives a sketch that reads the camera the three controls that move it.

use indexmap::IndexMap;
use shaderc_core::reflect::{Scalar, ValueType};

use super::control::{Control, narrow};
use super::linked_pass::{LinkedPass, base_name};
use crate::model::{Camera, Feed, Hints};

const LABELS: [(&str, &str); 3] = [
    ("eye", "Where the camera is"),
    ("target", "The point that the camera looks at"),
    ("fov", "The vertical field of view, in degrees"),
];

/// A uniform that already has one of the names takes the place of that control.
pub(super) fn add(controls: &mut IndexMap<String, Control>, passes: &[LinkedPass], camera: Camera) {
    let uses_camera = |pass: &LinkedPass, name: &str| pass.desc.feeds.get(name).is_some_and(Feed::uses_camera);
    let uniform = passes.iter().find_map(|pass| pass.used_uniforms().find(|it| uses_camera(pass, base_name(it))));
    let Some(uniform) = uniform else { return };
    let reach = camera.eye.iter().chain(&camera.target).fold(1.0, |reach: f32, it| reach.max(it.abs()));
    let reach = f64::from((2.0 * reach).ceil());
    for ((name, numbers), (label, help)) in Camera::CONTROLS.into_iter().zip(camera.numbers()).zip(LABELS) {
        let range = if numbers.len() == 1 { [1.0, 150.0] } else { [-reach, reach] };
        controls.entry(name.into()).or_insert_with(|| Control {
            name: name.into(),
            ty: ValueType { scalar: Scalar::Float, columns: 1, rows: numbers.len() as u8 },
            default: numbers.iter().map(|&number| narrow(Scalar::Float, number.into())).collect(),
            hints: Hints {
                ranges: vec![range],
                label: Some(label.into()),
                help: Some(help.into()),
                ..Hints::default()
            },
            is_adjustable: true,
            is_used: true,
            is_in_frame: true,
            is_camera: true,
            block: None,
            declaration: uniform.declaration.clone(),
            constant: None,
            default_site: None,
        });
    }
}
