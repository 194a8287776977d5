//! GLSL's operators, as the preprocessor, the tree and the IR all know them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Plus,
    Negate,
    Not,
    Complement,
}

impl UnaryOp {
    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Negate => "-",
            Self::Not => "!",
            Self::Complement => "~",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Xor,
    Or,
}

impl BinaryOp {
    /// The spelling, and the precedence from 1 for the loosest.
    fn syntax(self) -> (&'static str, u8) {
        match self {
            Self::Multiply => ("*", 11),
            Self::Divide => ("/", 11),
            Self::Remainder => ("%", 11),
            Self::Add => ("+", 10),
            Self::Subtract => ("-", 10),
            Self::ShiftLeft => ("<<", 9),
            Self::ShiftRight => (">>", 9),
            Self::Less => ("<", 8),
            Self::Greater => (">", 8),
            Self::LessEqual => ("<=", 8),
            Self::GreaterEqual => (">=", 8),
            Self::Equal => ("==", 7),
            Self::NotEqual => ("!=", 7),
            Self::BitAnd => ("&", 6),
            Self::BitXor => ("^", 5),
            Self::BitOr => ("|", 4),
            Self::And => ("&&", 3),
            Self::Xor => ("^^", 2),
            Self::Or => ("||", 1),
        }
    }

    pub(crate) fn text(self) -> &'static str {
        self.syntax().0
    }

    pub(crate) fn precedence(self) -> u8 {
        self.syntax().1
    }

    pub(crate) fn is_arithmetic(self) -> bool {
        matches!(self, Self::Multiply | Self::Divide | Self::Remainder | Self::Add | Self::Subtract)
    }

    pub(crate) fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    pub(crate) fn is_bitwise(self) -> bool {
        matches!(self, Self::BitAnd | Self::BitXor | Self::BitOr)
    }

    pub(crate) fn is_ordering(self) -> bool {
        matches!(self, Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual)
    }

    pub(crate) fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    pub(crate) fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Xor | Self::Or)
    }

    /// Whether the left operand decides if the right one runs.
    pub(crate) fn short_circuits(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }
}
