//! Global variables, functions, aliases and ifuncs.

use std::ops::{Index, IndexMut};
use std::sync::{Mutex, PoisonError};

use bitflags::bitflags;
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

    /// Whether no other module can name the global.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }
}

keywords! {
    /// Who outside its shared object sees a global, unless all do.
    Visibility {
        Hidden = "hidden",
        Protected = "protected",
    }
}

keywords! {
    /// How a global crosses the boundary of a DLL.
    DllStorage {
        Import = "dllimport",
        Export = "dllexport",
    }
}

keywords! {
    /// How a thread-local variable is reached, unless in the most general way.
    TlsModel {
        LocalDynamic = "localdynamic",
        InitialExec = "initialexec",
        LocalExec = "localexec",
    }
}

keywords! {
    /// Where a global's address does not matter.
    UnnamedAddr {
        Global = "unnamed_addr",
        Local = "local_unnamed_addr",
    }
}

keywords! {
    /// How the linker chooses among comdats of one name.
    ComdatSelection {
        Any = "any",
        ExactMatch = "exactmatch",
        Largest = "largest",
        NoDeduplicate = "nodeduplicate",
        SameSize = "samesize",
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Comdat {
    pub name: Symbol,
    pub selection: ComdatSelection,
}

bitflags! {
    /// What sanitizers are to do with a variable.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Sanitizers: u8 {
        const NO_ADDRESS = 1;
        const NO_HWADDRESS = 1 << 1;
        const MEMTAG = 1 << 2;
        const ADDRESS_DYNINIT = 1 << 3;
    }
}

impl Sanitizers {
    pub const KEYWORDS: [(Self, &str); 4] = [
        (Self::NO_ADDRESS, "no_sanitize_address"),
        (Self::NO_HWADDRESS, "no_sanitize_hwaddress"),
        (Self::MEMTAG, "sanitize_memtag"),
        (Self::ADDRESS_DYNINIT, "sanitize_address_dyninit"),
    ];
}

/// What a global tells the code generator and the linker.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub dso_local: bool,
    pub visibility: Option<Visibility>,
    pub dll_storage: Option<DllStorage>,
    pub tls_model: Option<TlsModel>,
    pub unnamed_addr: Option<UnnamedAddr>,
    pub section: Option<Symbol>,
    pub partition: Option<Symbol>,
    pub code_model: Option<Symbol>,
    pub comdat: Option<Comdat>,
    pub sanitizers: Sanitizers,
    /// A function's garbage collector.
    pub gc: Option<Symbol>,
    /// Data before and after a function's entry point.
    pub prefix: Option<Const>,
    pub prologue: Option<Const>,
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
    pub placement: Placement,
    /// An intrinsic that the source calls without declaring it, and that is printed the same way.
    pub implicit: bool,
    /// A function that the source declares without a body, so that a library's name tells what it does.
    pub is_only_declared: bool,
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
            placement: Placement::default(),
            implicit: false,
            is_only_declared: false,
        }
    }

    /// The constants that its definition names, apart from those in a function's body.
    pub fn constants(&self) -> impl Iterator<Item = Const> + use<> {
        let own = match self.kind {
            GlobalKind::Variable { initializer: constant, .. }
            | GlobalKind::Function { personality: constant, .. } => constant,
            GlobalKind::Alias { target: constant } | GlobalKind::IFunc { resolver: constant } => {
                Some(constant)
            }
        };
        [own, self.placement.prefix, self.placement.prologue].into_iter().flatten()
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
    /// The global of this name, which is added if there is none, or if it is implicit. One that
    /// [`Module::globals`](super::Module::globals) lacks is printed last, if it is used.
    pub fn declare(&self, data: GlobalData) -> Global {
        let (name, is_apart) = (data.name, data.name == Symbol::EMPTY || data.implicit);
        let add = || Global::new(self.globals.data.push(data));
        if is_apart {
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
