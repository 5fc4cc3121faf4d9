//! Constants. Equal constants have equal ids.

use super::{Context, Flags, Global, Int, MdOperand, Opcode, Symbol, Type, TypeData, Value, id};

id! {
    /// An interned constant.
    Const, "const"
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstData {
    pub ty: Type,
    pub kind: ConstKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    Int(Int),
    /// The bits of a scalar float, least significant byte first.
    Float([u8; 16]),
    /// `null`, `none` or `zeroinitializer`. A scalar number is never this.
    Zero,
    Undef,
    Poison,
    /// An array of `i8`.
    Bytes(Box<[u8]>),
    /// The elements of an array, a struct or a vector.
    Aggregate(Box<[Const]>),
    /// A vector with one value, other than zero, `undef` or `poison`, in every lane.
    Splat(Const),
    Global(Global),
    /// `label` is a key for [`Function::addressed_block`](super::Function::addressed_block).
    BlockAddress {
        function: Global,
        label: Symbol,
    },
    Expr(Box<ConstExpr>),
    /// `dso_local_equivalent`, `no_cfi` or `ptrauth`: a pointer that passes cannot see through.
    Wrapped {
        keyword: Symbol,
        operands: Box<[Const]>,
    },
    /// A callee: the text from `asm` to the end of the constraints.
    InlineAsm(Symbol),
    /// An argument of type `metadata`.
    Metadata(MdOperand),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstExpr {
    pub opcode: Opcode,
    pub flags: Flags,
    /// The type that a `getelementptr` indexes.
    pub source: Option<Type>,
    pub in_range: Option<(i64, i64)>,
    pub operands: Box<[Const]>,
}

impl ConstKind {
    /// The constants that this one is made of.
    pub fn parts(&self) -> &[Const] {
        match self {
            Self::Aggregate(parts) | Self::Wrapped { operands: parts, .. } => parts,
            Self::Expr(expression) => &expression.operands,
            Self::Splat(part) | Self::Metadata(MdOperand::Const(part)) => std::slice::from_ref(part),
            _ => &[],
        }
    }
}

impl Const {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub(super) fn well_known() -> impl IntoIterator<Item = ConstData> {
        [0, 1].map(|bit| ConstData { ty: Type::I1, kind: ConstKind::Int(Int::new(1, bit)) })
    }
}

impl Context {
    /// The caller picks the one `kind` that [`ConstKind`] allows for the value.
    pub fn constant(&self, ty: Type, kind: ConstKind) -> Const {
        self.constants.intern(ConstData { ty, kind })
    }

    pub fn int_constant(&self, value: Int) -> Const {
        self.constant(self.int_type(value.width()), ConstKind::Int(value))
    }

    /// `value`, wrapped to fit the scalar integer type `ty`.
    pub fn int(&self, ty: Type, value: i128) -> Value {
        let width = self.int_width(ty).expect("an integer constant has an integer type");
        self.constant(ty, ConstKind::Int(Int::new(width, value))).into()
    }

    pub fn float_constant(&self, ty: Type, bits: u128) -> Const {
        self.constant(ty, ConstKind::Float(bits.to_le_bytes()))
    }

    /// The value of any type whose bits are all zero.
    pub fn zero(&self, ty: Type) -> Const {
        match self[ty] {
            TypeData::Int(width) => self.int_constant(Int::new(width, 0)),
            TypeData::Float(_) => self.float_constant(ty, 0),
            _ => self.constant(ty, ConstKind::Zero),
        }
    }

    pub fn undef(&self, ty: Type) -> Value {
        self.constant(ty, ConstKind::Undef).into()
    }

    pub fn poison(&self, ty: Type) -> Value {
        self.constant(ty, ConstKind::Poison).into()
    }

    pub fn global_address(&self, global: Global) -> Const {
        self.constant(self.ptr_type(self[global].address_space), ConstKind::Global(global))
    }

    pub fn const_kind(&self, value: Value) -> Option<&ConstKind> {
        value.as_const().map(|constant| &self[constant].kind)
    }

    /// The value of a scalar integer constant.
    pub fn as_int(&self, value: Value) -> Option<&Int> {
        if let ConstKind::Int(int) = self.const_kind(value)? { Some(int) } else { None }
    }

    /// The signed value of a scalar integer constant, if it fits.
    pub fn as_i64(&self, value: Value) -> Option<i64> {
        self.as_int(value)?.to_i64()
    }

    pub fn as_global(&self, value: Value) -> Option<Global> {
        if let ConstKind::Global(global) = self.const_kind(value)? { Some(*global) } else { None }
    }
}
