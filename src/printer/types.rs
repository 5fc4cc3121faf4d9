//! Types.

use super::text::{Lists, Printer, Remembered};
use crate::ir::{NamedType, Type, TypeData};

impl Printer<'_> {
    #[inline(always)]
    pub fn ty(&mut self, ty: Type) {
        let (text, len) = match ty {
            Type::VOID => (b"void    ", 4),
            Type::LABEL => (b"label   ", 5),
            Type::PTR => (b"ptr     ", 3),
            Type::I1 => (b"i1      ", 2),
            Type::I8 => (b"i8      ", 2),
            Type::I16 => (b"i16     ", 3),
            Type::I32 => (b"i32     ", 3),
            Type::I64 => (b"i64     ", 3),
            Type::DOUBLE => (b"double  ", 6),
            _ => return self.rarer_type(ty),
        };
        self.put_padded(text, len);
    }

    #[inline(never)]
    fn rarer_type(&mut self, ty: Type) {
        self.remembering(Remembered::Type(ty), |this| this.spell_type(ty));
    }

    fn spell_type(&mut self, ty: Type) {
        match self.cx[ty] {
            TypeData::Void => self.put("void"),
            TypeData::Label => self.put("label"),
            TypeData::Metadata => self.put("metadata"),
            TypeData::Token => self.put("token"),
            TypeData::X86Amx => self.put("x86_amx"),
            TypeData::Int(bits) => self.labelled("i", bits, ""),
            TypeData::Float(kind) => self.put(kind.keyword()),
            TypeData::Ptr(space) => self.labelled("ptr addrspace(", space, ")"),
            TypeData::Array { len, element } => self.sequence_type("[", len, element, "]"),
            TypeData::Vector { len, element, scalable } => {
                self.sequence_type(if scalable { "<vscale x " } else { "<" }, len.into(), element, ">");
            }
            TypeData::Struct { ref fields, packed } => self.braced(fields, packed, Self::ty),
            TypeData::Named(named) => self.type_name(named),
            TypeData::Function { result, ref params, variadic } => {
                self.ty(result);
                self.put(" (");
                self.separated(params.iter().copied(), Self::ty);
                self.end_parameters(params.len(), variadic);
            }
            TypeData::Target { name, ref types, ref ints } => {
                self.put("target(");
                self.symbol_string(name);
                for &ty in types {
                    self.put(", ");
                    self.ty(ty);
                }
                ints.iter().for_each(|&int| self.labelled(", ", int, ""));
                self.put(")");
            }
        }
    }

    fn sequence_type(&mut self, open: &str, len: u64, element: Type, close: &str) {
        self.labelled(open, len, " x ");
        self.ty(element);
        self.put(close);
    }

    /// The fields of a struct type or a struct constant.
    pub fn braced<T: Copy>(&mut self, fields: &[T], packed: bool, print: impl FnMut(&mut Self, T)) {
        let space = if fields.is_empty() { "" } else { " " };
        self.put(if packed { "<{" } else { "{" });
        self.put(space);
        self.separated(fields.iter().copied(), print);
        self.put(space);
        self.put(if packed { "}>" } else { "}" });
    }

    pub fn end_parameters(&mut self, count: usize, variadic: bool) {
        self.put(match (variadic, count) {
            (false, _) => ")",
            (true, 0) => "...)",
            (true, _) => ", ...)",
        });
    }

    fn type_name(&mut self, named: NamedType) {
        self.put("%");
        match self.cx.named_types[named].name {
            Some(name) => self.name(&self.cx[name]),
            None => self.number(self.numbering.type_number(self.cx, named)),
        }
    }

    pub fn type_definition(&mut self, named: NamedType) {
        self.type_name(named);
        self.put(" = type ");
        match self.cx.named_types[named].body {
            Some(body) => self.spell_type(body),
            None => self.put("opaque"),
        }
        self.put("\n");
    }
}
