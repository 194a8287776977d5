//! The texture and image functions, whose signatures follow from their names and from the type of the sampler.

use smallvec::{SmallVec, smallvec};

use crate::Version;
use crate::check::call::{Callee, Overload};
use crate::check::words::DIMS;
use crate::ir::{AtomicOp, Builtin, Dim, Image, ImageClass, Level, TextureCall, TextureOp, Type, TypeId, Types};
use crate::language::{NEVER, Since, since};
use crate::reflect::Scalar;

/// All overloads of one name.
#[derive(Clone, Copy)]
pub(in crate::check) struct Family {
    call: TextureCall,
    pub since: Since,
    takes: Takes,
}

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Samplers,
    Images,
    /// The old names, such as `texture2D` and `shadow2D`, are each for one dimension, with or without depth.
    Only(Dim, bool),
}

const GATHER: Since = since(310, 400).or(&["texture_gather", "gpu_shader5"]);
const ATOMICS: Since = since(320, 420).or(&["shader_image_atomic", "shader_image_load_store"]);

#[rustfmt::skip]
const FIXED: [(&str, TextureOp, Takes, Since); 21] = [
    ("textureSize", TextureOp::Size, Takes::Samplers, Since::MODERN),
    ("texelFetch", TextureOp::Fetch, Takes::Samplers, Since::MODERN),
    ("texelFetchOffset", TextureOp::Fetch, Takes::Samplers, Since::MODERN),
    ("textureGather", TextureOp::Gather, Takes::Samplers, GATHER),
    ("textureGatherOffset", TextureOp::Gather, Takes::Samplers, GATHER),
    ("textureGatherOffsets", TextureOp::Gather, Takes::Samplers, Since::SHADER5),
    ("textureQueryLevels", TextureOp::Levels, Takes::Samplers, since(NEVER, 430).or(&["texture_query_levels"])),
    ("textureQueryLod", TextureOp::QueryLod, Takes::Samplers, since(NEVER, 400).or(&["texture_query_lod"])),
    ("textureQueryLOD", TextureOp::QueryLod, Takes::Samplers, since(NEVER, NEVER).or(&["texture_query_lod"])),
    ("textureSamples", TextureOp::Samples, Takes::Samplers, since(NEVER, 450)),
    ("imageLoad", TextureOp::Fetch, Takes::Images, Since::IMAGES),
    ("imageStore", TextureOp::Store, Takes::Images, Since::IMAGES),
    ("imageSize", TextureOp::Size, Takes::Images, since(310, 430).or(&["shader_image_size"])),
    ("imageAtomicAdd", TextureOp::Atomic(AtomicOp::Add), Takes::Images, ATOMICS),
    ("imageAtomicMin", TextureOp::Atomic(AtomicOp::Min), Takes::Images, ATOMICS),
    ("imageAtomicMax", TextureOp::Atomic(AtomicOp::Max), Takes::Images, ATOMICS),
    ("imageAtomicAnd", TextureOp::Atomic(AtomicOp::And), Takes::Images, ATOMICS),
    ("imageAtomicOr", TextureOp::Atomic(AtomicOp::Or), Takes::Images, ATOMICS),
    ("imageAtomicXor", TextureOp::Atomic(AtomicOp::Xor), Takes::Images, ATOMICS),
    ("imageAtomicExchange", TextureOp::Atomic(AtomicOp::Exchange), Takes::Images, ATOMICS),
    ("imageAtomicCompSwap", TextureOp::Atomic(AtomicOp::CompareSwap), Takes::Images, ATOMICS),
];

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    let sampling = ["texture", "textureLod", "textureGrad", "textureProj", "textureOffset", "texture2D", "textureCube"];
    FIXED.iter().map(|entry| entry.0).chain(sampling)
}

pub(in crate::check) fn texture_family(name: &str) -> Option<Family> {
    if !matches!(name.as_bytes(), [b't', b'e', b'x', ..] | [b's', b'h', ..] | [b'i', b'm', ..]) {
        return None;
    }
    let Some(&(_, op, takes, since)) = FIXED.iter().find(|entry| entry.0 == name) else { return sampling_family(name) };
    let offsets = if name.ends_with("Offsets") { 4 } else { u8::from(name.ends_with("Offset")) };
    Some(Family { call: TextureCall { op, level: Level::Implicit, projects: false, offsets }, since, takes })
}

/// Reads a name such as `textureProjLodOffset` or `texture2DGradEXT` part by part.
fn sampling_family(name: &str) -> Option<Family> {
    let mut rest = name;
    let mut take = |part: &str| rest.strip_prefix(part).map(|after| rest = after).is_some();
    let shadow = take("shadow");
    if !shadow && !take("texture") {
        return None;
    }
    let dim = DIMS.into_iter().find(|(text, _)| take(text)).map(|(_, dim)| dim);
    let projects = take("Proj");
    let level = [("Lod", Level::Explicit), ("Grad", Level::Gradient)].into_iter().find(|(text, _)| take(text));
    let level = level.map_or(Level::Implicit, |(_, level)| level);
    let offsets = u8::from(dim.is_none() && take("Offset"));
    let extended = dim.is_some() && (take("EXT") || take("ARB"));
    let since = match dim {
        None => Since::MODERN,
        Some(_) if extended => since(NEVER, NEVER).or(&["shader_texture_lod", "shadow_samplers"]),
        Some(_) if level == Level::Gradient => return None,
        Some(Dim::D2 | Dim::Cube) if !shadow => Since::LEGACY,
        Some(_) => Since::DESKTOP.or(&["texture_3D"]),
    };
    let takes = dim.map_or(Takes::Samplers, |dim| Takes::Only(dim, shadow));
    let call = TextureCall { op: TextureOp::Sample, level, projects, offsets };
    (rest.is_empty() && (dim.is_some() || !shadow)).then_some(Family { call, since, takes })
}

type Parameters = SmallVec<[TypeId; 4]>;

fn floats(size: u8) -> TypeId {
    TypeId::vector(Scalar::Float, size)
}

fn ints(size: u8) -> TypeId {
    TypeId::vector(Scalar::Int, size)
}

impl Family {
    /// The overloads whose first parameter has the type `first`.
    pub(in crate::check) fn overloads(self, types: &mut Types, first: TypeId) -> Vec<Overload> {
        let Type::Image(image) = types[first] else { return Vec::new() };
        let accepted = match self.takes {
            Takes::Samplers => !image.is_storage(),
            Takes::Images => image.is_storage(),
            Takes::Only(dim, shadow) => {
                (image.dim, image.shadow, image.scalar, image.arrayed) == (dim, shadow, Scalar::Float, false)
            }
        };
        let (result, lists) =
            if accepted { self.signatures(types, image) } else { None }.unwrap_or((first, Vec::new()));
        let is_late = self.call.op == TextureOp::Sample && self.call.level == Level::Implicit && self.call.offsets > 0;
        let since = if is_late && image.shadow && image.arrayed && image.dim == Dim::D2 {
            since(NEVER, 430)
        } else {
            self.since
        };
        let overload = |mut parameters: Parameters| {
            parameters.insert(0, first);
            Overload { callee: Callee::Builtin(Builtin::Texture(self.call)), parameters, result, since }
        };
        lists.into_iter().map(overload).collect()
    }

    /// The result, and each list of parameters after the sampler.
    fn signatures(self, types: &mut Types, image: Image) -> Option<(TypeId, Vec<Parameters>)> {
        let (axes, layers, texel) = (image.axes(), u8::from(image.arrayed), TypeId::vector(image.scalar, 4));
        let level = || Parameters::from_iter(image.has_levels().then_some(TypeId::INT));
        // A cube image's third coordinate is its face and its layer in one.
        let position = ints((axes + layers).min(3));
        let (result, parameters) = match self.call.op {
            TextureOp::Sample => return self.sampling(image).filter(|_| image.has_sampler()),
            TextureOp::Gather => return self.gathering(types, image).filter(|_| image.has_sampler()),
            TextureOp::Size => (ints(if image.dim == Dim::Cube { 2 } else { axes } + layers), level()),
            TextureOp::Levels if image.has_levels() => (TypeId::INT, smallvec![]),
            TextureOp::Samples if image.multisampled => (TypeId::INT, smallvec![]),
            TextureOp::QueryLod if image.has_levels() && image.class == ImageClass::Combined => {
                (floats(2), smallvec![floats(axes)])
            }
            TextureOp::Store => (TypeId::VOID, smallvec![position, texel]),
            TextureOp::Atomic(op) if image.scalar != Scalar::Float || op == AtomicOp::Exchange => {
                let (value, count) = (texel.with_size(1), if op == AtomicOp::CompareSwap { 2 } else { 1 });
                (value, [position].into_iter().chain(std::iter::repeat_n(value, count)).collect())
            }
            TextureOp::Fetch if image.is_storage() => (texel, smallvec![position]),
            TextureOp::Fetch if !image.shadow && image.dim != Dim::Cube => {
                let offset = (self.call.offsets > 0).then(|| ints(axes));
                if offset.is_some() && (image.multisampled || image.dim == Dim::Buffer) {
                    return None;
                }
                let sample = image.multisampled.then_some(TypeId::INT);
                (texel, [position].into_iter().chain(level()).chain(sample).chain(offset).collect())
            }
            _ => return None,
        };
        Some((result, vec![parameters]))
    }

    fn sampling(self, image: Image) -> Option<(TypeId, Vec<Parameters>)> {
        let TextureCall { level, projects, offsets, .. } = self.call;
        let (axes, is_cube) = (image.axes(), image.dim == Dim::Cube);
        let plain_size = axes + u8::from(image.arrayed);
        let size = if image.shadow { plain_size.max(2) + 1 } else { plain_size };
        let crowded_shadow = image.shadow && size > 3;
        let lacks_level = match level {
            Level::Implicit => false,
            Level::Explicit => crowded_shadow || image.dim == Dim::Rect,
            Level::Gradient => size > 4,
        };
        if lacks_level || projects && (image.arrayed || is_cube) || offsets > 0 && is_cube {
            return None;
        }
        let mut tail: Parameters = match level {
            Level::Implicit => (size > 4).then_some(TypeId::FLOAT).into_iter().collect(),
            Level::Explicit => smallvec![TypeId::FLOAT],
            Level::Gradient => smallvec![floats(axes); 2],
        };
        tail.extend((offsets > 0).then(|| ints(axes)));

        let sizes =
            if projects { (size + 1..=4).filter(|&it| it == size + 1 || it == 4).collect() } else { vec![size.min(4)] };
        let mut lists: Vec<Parameters> =
            sizes.into_iter().map(|size| [floats(size)].into_iter().chain(tail.clone()).collect()).collect();
        if level == Level::Implicit && image.has_levels() && !(crowded_shadow && image.arrayed) {
            lists.extend(lists.clone().into_iter().map(|list| list.into_iter().chain([TypeId::FLOAT]).collect()));
        }
        // The desktop's old `shadow2D` gives a `vec4`, where the ES extension's gives a `float`.
        let is_scalar = image.shadow && (self.takes == Takes::Samplers || !self.since.includes(Version::Desktop(110)));
        Some((TypeId::vector(image.scalar, if is_scalar { 1 } else { 4 }), lists))
    }

    fn gathering(self, types: &mut Types, image: Image) -> Option<(TypeId, Vec<Parameters>)> {
        if !matches!((image.dim, self.call.offsets), (Dim::D2 | Dim::Rect, _) | (Dim::Cube, 0)) {
            return None;
        }
        let mut plain: Parameters = smallvec![floats(image.axes() + u8::from(image.arrayed))];
        plain.extend(image.shadow.then_some(TypeId::FLOAT));
        plain.extend(match self.call.offsets {
            0 => None,
            1 => Some(ints(2)),
            count => Some(types.array(ints(2), count.into())),
        });
        let with_component = (!image.shadow).then(|| plain.iter().copied().chain([TypeId::INT]).collect());
        Some((TypeId::vector(image.scalar, 4), [plain].into_iter().chain(with_component).collect()))
    }
}
