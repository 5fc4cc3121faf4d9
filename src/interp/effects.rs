//! What a function without a body may do, by its attributes alone.

use bitflags::bitflags;

use crate::ir::{AttrList, AttributeValue, Context};

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct May: u16 {
        const READ_ARGS = 1;
        const READ_OTHER = 1 << 1;
        const WRITE_ARGS = 1 << 2;
        const WRITE_OTHER = 1 << 3;
        const WRITE_HIDDEN = 1 << 4;
        const UNWIND = 1 << 5;
        const HALT = 1 << 6;
        const RETURN = 1 << 7;

        const READ = Self::READ_ARGS.bits() | Self::READ_OTHER.bits();
        const WRITE = Self::WRITE_ARGS.bits() | Self::WRITE_OTHER.bits() | Self::WRITE_HIDDEN.bits();
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Effects {
    pub may: May,
    /// One bit for each argument that it may read through, and may write through.
    read_args: u64,
    written_args: u64,
}

impl Effects {
    pub const ANY: Self = Self { may: May::all(), read_args: u64::MAX, written_args: u64::MAX };

    pub fn of(cx: &Context, attributes: AttrList) -> Self {
        let list = &cx[attributes];
        let ruled_out = [
            ("readnone", May::READ | May::WRITE),
            ("readonly", May::WRITE),
            ("writeonly", May::READ),
            ("argmemonly", May::READ_OTHER | May::WRITE_OTHER | May::WRITE_HIDDEN),
            ("inaccessiblememonly", May::READ | May::WRITE_ARGS | May::WRITE_OTHER),
            ("inaccessiblemem_or_argmemonly", May::READ_OTHER | May::WRITE_OTHER),
            ("nounwind", May::UNWIND),
            ("willreturn", May::HALT),
            ("noreturn", May::RETURN),
        ];
        let present = ruled_out.into_iter().filter(|(name, _)| cx.has_attribute(list.function, name));
        let mut may = present.fold(May::all(), |may, (_, effects)| may - effects);
        if let Some(AttributeValue::Text(text)) = cx.attribute(list.function, "memory") {
            may &=
                memory_effects(&String::from_utf8_lossy(&cx[text])) | May::UNWIND | May::HALT | May::RETURN;
        }
        let args_without = |names: &[&str]| {
            let has = |&index: &usize| names.iter().any(|name| cx.has_attribute(list.param(index), name));
            (0..list.params.len().min(64)).filter(has).fold(u64::MAX, |mask, index| mask & !(1 << index))
        };
        Self {
            may,
            read_args: args_without(&["readnone", "writeonly", "sret", "initializes"]),
            written_args: args_without(&["readnone", "readonly", "byval"]),
        }
    }

    /// What both allow.
    pub fn meet(self, other: Self) -> Self {
        Self {
            may: self.may & other.may,
            read_args: self.read_args & other.read_args,
            written_args: self.written_args & other.written_args,
        }
    }

    pub fn reads_arg(self, index: usize) -> bool {
        self.may.contains(May::READ_ARGS) && index < 64 && self.read_args >> index & 1 != 0
    }

    pub fn writes_arg(self, index: usize) -> bool {
        self.may.contains(May::WRITE_ARGS) && index < 64 && self.written_args >> index & 1 != 0
    }

    /// Whether the calls must all happen, and in order. Others may be merged, moved or dropped.
    pub fn is_observable(self) -> bool {
        self.may.intersects(May::WRITE_OTHER | May::WRITE_HIDDEN)
            || self.may.contains(May::WRITE_ARGS | May::UNWIND)
            || self.may.contains(May::WRITE_ARGS | May::READ_ARGS | May::HALT)
    }
}

/// Reads `read, argmem: readwrite`.
fn memory_effects(text: &str) -> May {
    let mut may = May::empty();
    for part in text.split(',') {
        let (place, access) = part.split_once(':').unwrap_or(("", part));
        let place = match place.trim() {
            "" => May::all(),
            "argmem" => May::READ_ARGS | May::WRITE_ARGS,
            "inaccessiblemem" => May::WRITE_HIDDEN,
            _ => continue,
        };
        may.set(place & May::READ, access.contains("read"));
        may.set(place & May::WRITE, access.contains("write"));
    }
    may
}
