//! Global variables, functions, aliases and ifuncs.

use std::ops::{Index, IndexMut};
use std::sync::{Mutex, PoisonError};

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::{Align, Attachments, AttrList, AttrSet, Const, Context, Intrinsic, Symbol, Type, id, keywords};

id! {
    /// A global of any kind.
    Global, "global"
}

keywords! {
    /// How a global is joined with others of its name.
    Linkage {
        External = "external",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
        ExternWeak = "extern_weak",
    }
}

impl Linkage {
    /// Whether the linker may put a different definition in this one's place.
    pub fn is_interposable(self) -> bool {
        matches!(self, Self::LinkOnce | Self::Weak | Self::Common | Self::ExternWeak)
    }
}

#[derive(Clone, Debug)]
pub struct GlobalData {
    /// Empty for a numbered global.
    pub name: Symbol,
    pub kind: GlobalKind,
    /// The type of the contents, or the function type.
    pub value_type: Type,
    pub address_space: u32,
    pub linkage: Linkage,
    pub thread_local: bool,
    pub align: Option<Align>,
    pub attributes: AttrList,
    pub attachments: Attachments,
    pub intrinsic: Option<Intrinsic>,
}

#[derive(Clone, Debug)]
pub enum GlobalKind {
    Variable {
        constant: bool,
        externally_initialized: bool,
        initializer: Option<Const>,
    },
    /// A definition if the module has a body for it.
    Function {
        convention: Symbol,
        personality: Option<Const>,
    },
    Alias {
        target: Const,
    },
    IFunc {
        resolver: Const,
    },
}

impl GlobalData {
    /// An external function with C's convention.
    pub fn function(cx: &Context, name: &[u8], signature: Type, attributes: AttrList) -> Self {
        Self {
            name: cx.symbol(name),
            kind: GlobalKind::Function { convention: Symbol::EMPTY, personality: None },
            value_type: signature,
            address_space: 0,
            linkage: Linkage::External,
            thread_local: false,
            align: None,
            attributes,
            attachments: Attachments::NONE,
            intrinsic: Intrinsic::from_name(name),
        }
    }
}

#[derive(Default)]
pub(super) struct Globals {
    data: boxcar::Vec<GlobalData>,
    by_name: Mutex<FxHashMap<Symbol, Global>>,
}

impl Clone for Globals {
    fn clone(&self) -> Self {
        let by_name = self.by_name.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Self { data: self.data.clone(), by_name: Mutex::new(by_name) }
    }
}

impl Context {
    /// The global of this name, which is added if there is none. One that
    /// [`Module::globals`](super::Module::globals) lacks is printed last, if it is used.
    pub fn declare(&self, data: GlobalData) -> Global {
        let name = data.name;
        let add = || Global::new(self.globals.data.push(data));
        if name == Symbol::EMPTY {
            return add();
        }
        *self.globals.by_name.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_insert_with(add)
    }

    pub fn find_global(&self, name: impl AsRef<[u8]>) -> Option<Global> {
        let name = self.find_symbol(name)?;
        self.globals.by_name.lock().unwrap_or_else(PoisonError::into_inner).get(&name).copied()
    }

    /// One more than the highest id of a global: the size of a side table.
    pub fn global_capacity(&self) -> usize {
        self.globals.data.count()
    }

    /// The attributes of a function as a whole, such as `nounwind`.
    pub fn function_attributes(&self, function: Global) -> AttrSet {
        self[self[function].attributes].function
    }
}

impl Index<Global> for Context {
    type Output = GlobalData;

    #[inline]
    fn index(&self, global: Global) -> &GlobalData {
        &self.globals.data[global.index()]
    }
}

impl IndexMut<Global> for Context {
    fn index_mut(&mut self, global: Global) -> &mut GlobalData {
        self.globals.data.get_mut(global.index()).expect("the global belongs to this context")
    }
}
