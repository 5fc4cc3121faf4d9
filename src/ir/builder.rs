//! A cursor that inserts instructions one after another.

use super::{
    Align, AttrList, Block, CallSiteData, Context, Detail, Flags, Function, Global, Inst, InstData, Md,
    MemoryAccess, Opcode, Position, Predicate, Symbol, Type, TypeData, Value,
};

/// Gives each new instruction the cursor's source location. It folds nothing.
pub struct Builder<'a> {
    pub cx: &'a Context,
    pub func: &'a mut Function,
    pub position: Position,
    pub location: Option<Md>,
}

impl<'a> Builder<'a> {
    pub fn new(cx: &'a Context, func: &'a mut Function, position: Position) -> Self {
        Self { cx, func, position, location: None }
    }

    pub fn located_at(self, location: Option<Md>) -> Self {
        Self { location, ..self }
    }

    pub fn block(&self) -> Block {
        self.func.block_at(self.position)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.func.type_of(self.cx, value)
    }

    /// Puts or moves an existing instruction at the cursor, and steps past it.
    pub fn place(&mut self, inst: Inst) {
        self.func.place(inst, self.position);
        if let Position::After(_) | Position::Start(_) = self.position {
            self.position = Position::After(inst);
        }
    }

    pub fn insert(&mut self, data: InstData, operands: &[Value]) -> Inst {
        let inst = self.func.create_inst(InstData { location: self.location.into(), ..data }, operands);
        self.place(inst);
        inst
    }

    pub fn binary(&mut self, opcode: Opcode, flags: Flags, left: Value, right: Value) -> Value {
        self.insert(InstData::new(opcode, self.type_of(left)).with_flags(flags), &[left, right]).into()
    }

    pub fn icmp(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let ty = self.cx.shaped_like(self.type_of(left), Type::I1);
        self.insert(InstData::new(Opcode::ICmp, ty).with_detail(Detail::Compare(predicate)), &[left, right])
            .into()
    }

    pub fn cast(&mut self, opcode: Opcode, value: Value, ty: Type) -> Value {
        self.insert(InstData::new(opcode, ty), &[value]).into()
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.insert(InstData::new(Opcode::Select, self.type_of(if_true)), &[condition, if_true, if_false])
            .into()
    }

    pub fn freeze(&mut self, value: Value) -> Value {
        self.insert(InstData::new(Opcode::Freeze, self.type_of(value)), &[value]).into()
    }

    /// A phi with no entries yet.
    pub fn phi(&mut self, ty: Type) -> Inst {
        self.insert(InstData::new(Opcode::Phi, ty), &[])
    }

    /// The address `index` elements of type `element` past `base`.
    pub fn gep(&mut self, flags: Flags, element: Type, base: Value, index: Value) -> Value {
        let data =
            InstData::new(Opcode::Gep, self.type_of(base)).with_detail(Detail::Gep { source: element });
        self.insert(data.with_flags(flags), &[base, index]).into()
    }

    pub fn alloca(&mut self, allocated: Type, align: Align) -> Inst {
        let data = InstData::new(Opcode::Alloca, self.cx.ptr_type(self.cx.data_layout.alloca_address_space));
        self.insert(data.with_detail(Detail::Alloca { allocated, align }), &[self.cx.int(Type::I32, 1)])
    }

    pub fn load(&mut self, ty: Type, address: Value, align: Align) -> Inst {
        let detail = Detail::Memory(MemoryAccess::plain(align));
        self.insert(InstData::new(Opcode::Load, ty).with_detail(detail), &[address])
    }

    pub fn store(&mut self, value: Value, address: Value, align: Align) -> Inst {
        let detail = Detail::Memory(MemoryAccess::plain(align));
        self.insert(InstData::new(Opcode::Store, Type::VOID).with_detail(detail), &[value, address])
    }

    /// A call with C's convention and no attributes of its own.
    pub fn call(&mut self, callee: Global, args: &[Value]) -> Inst {
        let signature = self.cx[callee].value_type;
        let TypeData::Function { result, .. } = self.cx[signature] else {
            panic!("{callee} is not a function")
        };
        let site = CallSiteData {
            signature,
            attributes: AttrList::EMPTY,
            convention: Symbol::EMPTY,
            bundles: [].into(),
        };
        let operands = [&[self.cx.global_address(callee).into()], args].concat();
        self.insert(
            InstData::new(Opcode::Call, result).with_detail(Detail::Call(self.cx.call_site(site))),
            &operands,
        )
    }

    pub fn jump(&mut self, target: Block) -> Inst {
        self.insert(InstData::new(Opcode::Br, Type::VOID), &[target.into()])
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        self.insert(InstData::new(Opcode::Br, Type::VOID), &[condition, if_true.into(), if_false.into()])
    }
}
