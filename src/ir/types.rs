//! Types. Equal types have equal ids.

use super::{Context, Symbol, id, keywords};

id! {
    /// An interned type.
    Type, "type"
}

id! {
    /// A struct type that is known by its name or number rather than by its fields.
    NamedType, "named"
}

keywords! {
    /// A floating-point format.
    FloatKind {
        Half = "half",
        BFloat = "bfloat",
        Float = "float",
        Double = "double",
        X86Fp80 = "x86_fp80",
        Fp128 = "fp128",
        PpcFp128 = "ppc_fp128",
    }
}

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Void,
    Label,
    Metadata,
    Token,
    X86Amx,
    Int(u32),
    Float(FloatKind),
    /// A pointer into the given address space.
    Ptr(u32),
    Array {
        len: u64,
        element: Type,
    },
    Vector {
        len: u32,
        element: Type,
        scalable: bool,
    },
    Struct {
        fields: Box<[Type]>,
        packed: bool,
    },
    Named(NamedType),
    Function {
        result: Type,
        params: Box<[Type]>,
        variadic: bool,
    },
    Target {
        name: Symbol,
        types: Box<[Type]>,
        ints: Box<[u32]>,
    },
}

#[derive(Clone, Debug)]
pub struct NamedTypeData {
    /// `None` for a numbered type.
    pub name: Option<Symbol>,
    /// A [`TypeData::Struct`], or `None` if the type is opaque.
    pub body: Option<Type>,
    /// Whether it has a body, all of whose fields have a size.
    pub sized: bool,
}

macro_rules! well_known_types {
    ($($index:literal $name:ident = $data:expr,)*) => {
        impl Type {
            $(pub const $name: Self = Self($index);)*

            pub(super) fn well_known() -> impl IntoIterator<Item = TypeData> {
                [$($data,)*]
            }
        }
    };
}

well_known_types! {
    0 VOID = TypeData::Void,
    1 LABEL = TypeData::Label,
    2 METADATA = TypeData::Metadata,
    3 TOKEN = TypeData::Token,
    4 PTR = TypeData::Ptr(0),
    5 I1 = TypeData::Int(1),
    6 I8 = TypeData::Int(8),
    7 I16 = TypeData::Int(16),
    8 I32 = TypeData::Int(32),
    9 I64 = TypeData::Int(64),
    10 I128 = TypeData::Int(128),
    11 FLOAT = TypeData::Float(FloatKind::Float),
    12 DOUBLE = TypeData::Float(FloatKind::Double),
}

impl Context {
    pub fn intern_type(&self, data: TypeData) -> Type {
        self.types.intern(data)
    }

    pub fn int_type(&self, width: u32) -> Type {
        match width {
            1 => Type::I1,
            8 => Type::I8,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.intern_type(TypeData::Int(width)),
        }
    }

    pub fn ptr_type(&self, address_space: u32) -> Type {
        if address_space == 0 { Type::PTR } else { self.intern_type(TypeData::Ptr(address_space)) }
    }

    pub fn function_type(&self, result: Type, params: &[Type]) -> Type {
        self.intern_type(TypeData::Function { result, params: params.into(), variadic: false })
    }

    /// The width of a scalar integer type.
    pub fn int_width(&self, ty: Type) -> Option<u32> {
        if let TypeData::Int(width) = self[ty] { Some(width) } else { None }
    }

    /// The format of a scalar floating-point type.
    pub fn float_kind(&self, ty: Type) -> Option<FloatKind> {
        if let TypeData::Float(kind) = self[ty] { Some(kind) } else { None }
    }

    /// The address space of a scalar pointer type.
    pub fn address_space(&self, ty: Type) -> Option<u32> {
        if let TypeData::Ptr(space) = self[ty] { Some(space) } else { None }
    }

    /// A vector's element type, or else the type itself.
    pub fn scalar_type(&self, ty: Type) -> Type {
        if let TypeData::Vector { element, .. } = self[ty] { element } else { ty }
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    pub fn shaped_like(&self, shape: Type, scalar: Type) -> Type {
        match self[shape] {
            TypeData::Vector { len, scalable, .. } => {
                self.intern_type(TypeData::Vector { len, element: scalar, scalable })
            }
            _ => scalar,
        }
    }

    /// Looks through a struct's name to its fields. An opaque struct stays [`TypeData::Named`].
    pub fn structure_of(&self, ty: Type) -> &TypeData {
        match self[ty] {
            TypeData::Named(named) => &self[self.named_types[named].body.unwrap_or(ty)],
            ref data => data,
        }
    }

    /// Whether a value of this type can be kept in memory. Its size may be scalable.
    pub fn is_sized(&self, ty: Type) -> bool {
        match self[ty] {
            TypeData::Void | TypeData::Label | TypeData::Metadata | TypeData::Token => false,
            TypeData::Function { .. } => false,
            TypeData::Array { element, .. } => self.is_sized(element),
            TypeData::Struct { ref fields, .. } => fields.iter().all(|&field| self.is_sized(field)),
            TypeData::Named(named) => self.named_types[named].sized,
            _ => true,
        }
    }

    /// The result, the parameters, and whether more arguments may follow, of a function type.
    pub fn signature(&self, ty: Type) -> Option<(Type, &[Type], bool)> {
        let TypeData::Function { result, ref params, variadic } = self[ty] else { return None };
        Some((result, params, variadic))
    }

    /// The types that `ty` is made of: a named struct's fields, a function's result and parameters.
    pub fn type_parts(&self, ty: Type) -> impl DoubleEndedIterator<Item = Type> {
        let (first, rest) = match self.structure_of(ty) {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => (Some(*element), &[][..]),
            TypeData::Struct { fields: types, .. } | TypeData::Target { types, .. } => (None, &types[..]),
            TypeData::Function { result, params, .. } => (Some(*result), &params[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(rest.iter().copied())
    }

    /// The type that an `extractvalue` with these indices yields.
    pub fn member_type(&self, aggregate: Type, indices: &[u32]) -> Option<Type> {
        indices.iter().try_fold(aggregate, |ty, &index| match *self.structure_of(ty) {
            TypeData::Array { len, element } => (u64::from(index) < len).then_some(element),
            TypeData::Struct { ref fields, .. } => fields.get(index as usize).copied(),
            _ => None,
        })
    }

    /// The type of field `index` of a struct, or of any element of an array or a vector.
    pub fn element_type(&self, aggregate: Type, index: u64) -> Option<Type> {
        match self.structure_of(aggregate) {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => Some(*element),
            TypeData::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }
}
