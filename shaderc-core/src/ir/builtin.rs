//! GLSL's built-in functions. The checker's table has their signatures.

use super::{Image, Mode};

macro_rules! builtins {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Builtin {
            $($variant,)*
            Atomic(AtomicOp),
            Texture(TextureCall),
        }

        impl Builtin {
            /// The name in GLSL; for a texture or image function, of its family.
            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Atomic(op) => op.name(),
                    Self::Texture(call) => call.op.name(),
                }
            }
        }
    };
}

builtins! {
    Radians = "radians", Degrees = "degrees", Sin = "sin", Cos = "cos", Tan = "tan", Asin = "asin", Acos = "acos",
    Atan = "atan", Sinh = "sinh", Cosh = "cosh", Tanh = "tanh", Asinh = "asinh", Acosh = "acosh", Atanh = "atanh",
    Pow = "pow", Exp = "exp", Log = "log", Exp2 = "exp2", Log2 = "log2", Sqrt = "sqrt", InverseSqrt = "inversesqrt",
    Abs = "abs", Sign = "sign", Floor = "floor", Ceil = "ceil", Trunc = "trunc", Round = "round",
    RoundEven = "roundEven", Fract = "fract", Mod = "mod", Modf = "modf", Min = "min", Max = "max", Clamp = "clamp",
    Mix = "mix", Step = "step", Smoothstep = "smoothstep", IsNan = "isnan", IsInf = "isinf", Fma = "fma",
    Frexp = "frexp", Ldexp = "ldexp",
    FloatBitsToInt = "floatBitsToInt", FloatBitsToUint = "floatBitsToUint", IntBitsToFloat = "intBitsToFloat",
    UintBitsToFloat = "uintBitsToFloat",
    PackSnorm2x16 = "packSnorm2x16", PackUnorm2x16 = "packUnorm2x16", PackHalf2x16 = "packHalf2x16",
    PackSnorm4x8 = "packSnorm4x8", PackUnorm4x8 = "packUnorm4x8",
    UnpackSnorm2x16 = "unpackSnorm2x16", UnpackUnorm2x16 = "unpackUnorm2x16", UnpackHalf2x16 = "unpackHalf2x16",
    UnpackSnorm4x8 = "unpackSnorm4x8", UnpackUnorm4x8 = "unpackUnorm4x8",
    Length = "length", Distance = "distance", Dot = "dot", Cross = "cross", Normalize = "normalize",
    FaceForward = "faceforward", Reflect = "reflect", Refract = "refract",
    MatrixCompMult = "matrixCompMult", OuterProduct = "outerProduct", Transpose = "transpose",
    Determinant = "determinant", Inverse = "inverse",
    LessThan = "lessThan", LessThanEqual = "lessThanEqual", GreaterThan = "greaterThan",
    GreaterThanEqual = "greaterThanEqual", Equal = "equal", NotEqual = "notEqual", Any = "any", All = "all", Not = "not",
    BitfieldExtract = "bitfieldExtract", BitfieldInsert = "bitfieldInsert", BitfieldReverse = "bitfieldReverse",
    BitCount = "bitCount", FindLsb = "findLSB", FindMsb = "findMSB", UaddCarry = "uaddCarry",
    UsubBorrow = "usubBorrow", UmulExtended = "umulExtended", ImulExtended = "imulExtended",
    Dfdx = "dFdx", Dfdy = "dFdy", Fwidth = "fwidth", DfdxFine = "dFdxFine", DfdyFine = "dFdyFine",
    FwidthFine = "fwidthFine", DfdxCoarse = "dFdxCoarse", DfdyCoarse = "dFdyCoarse", FwidthCoarse = "fwidthCoarse",
    Barrier = "barrier", MemoryBarrier = "memoryBarrier", MemoryBarrierBuffer = "memoryBarrierBuffer",
    MemoryBarrierImage = "memoryBarrierImage", MemoryBarrierShared = "memoryBarrierShared",
    MemoryBarrierAtomicCounter = "memoryBarrierAtomicCounter", GroupMemoryBarrier = "groupMemoryBarrier",
}

impl Builtin {
    pub(crate) fn mode(self, position: usize) -> Mode {
        match (self, position) {
            (Self::Atomic(_), 0) => Mode::Memory,
            (Self::Modf | Self::Frexp, 1)
            | (Self::UaddCarry | Self::UsubBorrow | Self::UmulExtended | Self::ImulExtended, 2..) => Mode::Out,
            _ => Mode::In,
        }
    }

    pub(crate) fn is_derivative(self) -> bool {
        self.name().starts_with("dFd") || self.name().starts_with("fwidth")
    }

    pub(crate) fn is_barrier(self) -> bool {
        matches!(
            self,
            Self::Barrier
                | Self::MemoryBarrier
                | Self::MemoryBarrierBuffer
                | Self::MemoryBarrierImage
                | Self::MemoryBarrierShared
                | Self::MemoryBarrierAtomicCounter
                | Self::GroupMemoryBarrier
        )
    }

    /// Whether it does anything besides giving a value and filling `out` arguments.
    pub(crate) fn has_effects(self) -> bool {
        self.is_barrier()
            || matches!(
                self,
                Self::Atomic(_) | Self::Texture(TextureCall { op: TextureOp::Store | TextureOp::Atomic(_), .. })
            )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AtomicOp {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    CompareSwap,
}

impl AtomicOp {
    fn name(self) -> &'static str {
        match self {
            Self::Add => "atomicAdd",
            Self::Min => "atomicMin",
            Self::Max => "atomicMax",
            Self::And => "atomicAnd",
            Self::Or => "atomicOr",
            Self::Xor => "atomicXor",
            Self::Exchange => "atomicExchange",
            Self::CompareSwap => "atomicCompSwap",
        }
    }
}

/// A texture or image function, taken apart. Its arguments stand in GLSL's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TextureCall {
    pub op: TextureOp,
    pub level: Level,
    /// Whether the coordinate is divided by its last component.
    pub projects: bool,
    /// 0, 1, or 4 for `textureGatherOffsets`.
    pub offsets: u8,
}

impl TextureCall {
    /// The position of the offset among the arguments.
    pub(crate) fn offset_position(self, image: Image) -> Option<usize> {
        let between = match (self.op, self.level) {
            (TextureOp::Gather, _) => usize::from(image.shadow),
            (TextureOp::Fetch, _) => usize::from(image.has_levels()),
            (_, Level::Implicit) => 0,
            (_, Level::Explicit) => 1,
            (_, Level::Gradient) => 2,
        };
        (self.offsets > 0).then_some(2 + between)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureOp {
    Sample,
    Gather,
    /// `texelFetch` and `imageLoad`.
    Fetch,
    Store,
    /// `imageAtomicAdd` and its kin.
    Atomic(AtomicOp),
    Size,
    Levels,
    Samples,
    QueryLod,
}

impl TextureOp {
    fn name(self) -> &'static str {
        match self {
            Self::Sample => "texture",
            Self::Gather => "textureGather",
            Self::Fetch => "texelFetch",
            Self::Store => "imageStore",
            Self::Atomic(_) => "imageAtomic",
            Self::Size => "textureSize",
            Self::Levels => "textureQueryLevels",
            Self::Samples => "textureSamples",
            Self::QueryLod => "textureQueryLod",
        }
    }
}

/// How sampling chooses its mip level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    /// From derivatives, with a bias if there is a further argument.
    Implicit,
    Explicit,
    Gradient,
}
