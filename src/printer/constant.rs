//! Constants.

use super::float;
use super::text::{Lists, Printer, Remembered};
use crate::ir::{Const, ConstExpr, ConstKind, Flags, Global, Int, Opcode, Symbol, Type, TypeData, fold};

impl Printer<'_> {
    pub fn typed_constant(&mut self, constant: Const) {
        self.ty(self.cx[constant].ty);
        self.put(" ");
        self.constant(constant);
    }

    pub fn constant(&mut self, constant: Const) {
        match &self.cx[constant].kind {
            ConstKind::Int(int) => self.integer(int),
            ConstKind::Global(global) => self.global_name(*global),
            ConstKind::Float(_) | ConstKind::Expr(_) => {
                self.remembering(Remembered::Const(constant), |this| this.rarer_constant(constant));
            }
            _ => self.rarer_constant(constant),
        }
    }

    fn integer(&mut self, int: &Int) {
        match int.to_i64() {
            Some(bit) if int.width() == 1 => self.put(if bit == 0 { "false" } else { "true" }),
            Some(value) => self.number(value),
            None => self.put(int.signed().to_string()),
        }
    }

    #[inline(never)]
    fn rarer_constant(&mut self, constant: Const) {
        let cx = self.cx;
        match (&cx[constant].kind, cx.structure_of(cx[constant].ty)) {
            (ConstKind::Float(bits), &TypeData::Float(kind)) => {
                self.put(float::literal(kind, u128::from_le_bytes(*bits)))
            }
            (ConstKind::Zero, TypeData::Ptr(_)) => self.put("null"),
            (ConstKind::Zero, TypeData::Token) => self.put("none"),
            (ConstKind::Zero, _) => self.put("zeroinitializer"),
            (ConstKind::Undef, _) => self.put("undef"),
            (ConstKind::Poison, _) => self.put("poison"),
            (ConstKind::Bytes(bytes), _) => {
                self.put("c");
                self.string(bytes);
            }
            (ConstKind::Aggregate(fields), TypeData::Struct { packed, .. }) => {
                self.braced(fields, *packed, Self::typed_constant)
            }
            (ConstKind::Aggregate(elements), TypeData::Array { .. }) => {
                self.constants("[", elements.iter().copied(), "]")
            }
            (ConstKind::Aggregate(lanes), _) => self.constants("<", lanes.iter().copied(), ">"),
            (ConstKind::Splat(lane), _) => self.splat(cx[constant].ty, *lane),
            (&ConstKind::BlockAddress { function, label }, _) => {
                self.block_address(cx[constant].ty, function, label)
            }
            (ConstKind::Expr(expression), _) => self.expression(cx[constant].ty, expression),
            (ConstKind::Wrapped { keyword, operands }, _) => {
                self.put(&cx[*keyword]);
                if let [global] = **operands {
                    self.put(" ");
                    self.constant(global);
                } else {
                    self.constants(" (", operands.iter().copied(), ")");
                }
            }
            (ConstKind::InlineAsm(text), _) => self.put(&cx[*text]),
            (ConstKind::Metadata(operand), _) => self.md_operand(*operand),
            (kind @ (ConstKind::Int(_) | ConstKind::Global(_) | ConstKind::Float(_)), _) => {
                unreachable!("{kind:?} is printed elsewhere, or has the wrong type")
            }
        }
    }

    fn constants(&mut self, open: &str, constants: impl Iterator<Item = Const>, close: &str) {
        self.put(open);
        self.separated(constants, Self::typed_constant);
        self.put(close);
    }

    /// opt keeps the short form for numbers, and for vectors whose length it does not know.
    fn splat(&mut self, ty: Type, lane: Const) {
        match self.cx[lane].kind {
            ConstKind::Int(_) | ConstKind::Float(_) => self.constants("splat (", [lane].into_iter(), ")"),
            _ if !self.spell_lanes(ty, lane) => self.constants("splat (", [lane].into_iter(), ")"),
            _ => {}
        }
    }

    /// Does nothing if the lanes are too many to write out, or unknown.
    fn spell_lanes(&mut self, ty: Type, lane: Const) -> bool {
        let count = fold::element_count(self.cx, ty).filter(|&count| count <= 1 << 16);
        count.inspect(|&count| self.constants("<", (0..count).map(|_| lane), ">")).is_some()
    }

    /// The mask of a `shufflevector`, which is never short and has no `undef`.
    pub fn shuffle_mask(&mut self, mask: Const) {
        let (cx, ty) = (self.cx, self.cx[mask].ty);
        self.ty(ty);
        self.put(" ");
        match &cx[mask].kind {
            ConstKind::Undef => self.put("poison"),
            ConstKind::Splat(lane) if self.spell_lanes(ty, *lane) => {}
            ConstKind::Aggregate(lanes) => {
                let defined = |&lane: &Const| match cx[lane].kind {
                    ConstKind::Undef => cx.constant(Type::I32, ConstKind::Poison),
                    _ => lane,
                };
                self.constants("<", lanes.iter().map(defined), ">");
            }
            _ => self.constant(mask),
        }
    }

    pub fn global_name(&mut self, global: Global) {
        self.put("@");
        match &self.cx[self.cx[global].name] {
            [] => self.number(self.numbering.global_number(self.cx, global)),
            name => self.name(name),
        }
    }

    fn block_address(&mut self, ty: Type, function: Global, label: Symbol) {
        let Some(name) = self.numbering.label(self.cx, function, label) else {
            // What LLVM leaves in place of the address of a block that is gone.
            self.put("inttoptr (i32 1 to ");
            self.ty(ty);
            return self.put(")");
        };
        self.put("blockaddress(");
        self.global_name(function);
        self.put(", %");
        match name.strip_prefix(b"\0") {
            Some(number) => self.put(number),
            None => self.name(name),
        }
        self.put(")");
    }

    fn expression(&mut self, ty: Type, expression: &ConstExpr) {
        self.put(expression.opcode.keyword());
        self.flags(expression.flags);
        if let Some((low, high)) = expression.in_range {
            self.labelled(" inrange(", low, "");
            self.labelled(", ", high, ")");
        }
        self.put(" (");
        if let Some(source) = expression.source {
            self.ty(source);
            self.put(", ");
        }
        self.separated(expression.operands.iter().enumerate(), |this, (place, &operand)| {
            match expression.opcode {
                Opcode::ShuffleVector if place == 2 => this.shuffle_mask(operand),
                _ => this.typed_constant(operand),
            }
        });
        if expression.opcode.is_cast() {
            self.put(" to ");
            self.ty(ty);
        }
        self.put(")");
    }

    /// The keywords that follow an opcode, each after a space.
    #[inline]
    pub fn flags(&mut self, flags: Flags) {
        let mut left = flags & (Flags::POISON_GENERATING | Flags::FAST);
        for &(flag, keyword) in &Flags::KEYWORDS {
            if left.is_empty() {
                break;
            } else if left.contains(flag) {
                left -= flag;
                self.put(" ");
                self.put(keyword);
            }
        }
    }
}
