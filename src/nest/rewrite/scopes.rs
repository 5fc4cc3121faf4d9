//! Hands on to LLVM, as alias scopes, what the run-time test and the proof know.
//!
//! Each scope is declared where it starts to hold, so that it stays true inside outer loops and
//! after inlining.

use super::Blueprint;
use super::emitter::Emitter;
use crate::ir::{Attachments, AttrList, ConstKind, GlobalData, Inst, Md, MdOperand, Type, Value};
use crate::nest::storage::is_array;

/// An access's own scope, and the scopes of those that it never meets.
#[derive(Clone)]
struct Membership {
    own: Md,
    apart: Vec<Md>,
}

#[derive(Default)]
pub(super) struct Scopes {
    /// The scope of all the program's own accesses, if there are temporaries to tell from them.
    program: Option<Md>,
    /// By base, for the whole region.
    arrays: Vec<(Value, Membership)>,
    /// By class, for the innermost loop that is being built.
    classes: Vec<Option<Membership>>,
}

impl Emitter<'_> {
    pub fn declare_array_scopes(&mut self) {
        let (cx, Blueprint { needs, layouts, destinations, .. }) = (self.cx, self.blueprint);
        // LLVM loses track of an `alloca` that has many uses.
        let has_temporaries =
            layouts.iter().zip(destinations).any(|(layout, store)| is_array(layout) && store.is_none());
        self.scopes.program =
            has_temporaries.then(|| cx.md_self_referential(&[MdOperand::Node(cx.md_self_referential(&[]))]));
        let mut bases = Vec::new();
        for base in needs.bases.iter().flat_map(|pair| [pair.0.base, pair.1.base]) {
            bases.extend((!bases.contains(&base)).then_some(base));
        }
        let apart_from =
            |&base: &Value| (0..bases.len()).filter(|&other| needs.separates(base, bases[other])).collect();
        let memberships = self.declare(&bases.iter().map(apart_from).collect::<Vec<_>>());
        self.scopes.arrays = bases.into_iter().zip(memberships.into_iter().flatten()).collect();
    }

    pub fn declare_loop_scopes(&mut self, apart: &[Vec<usize>]) {
        self.scopes.classes = self.declare(apart);
    }

    /// One scope for each list that is not empty, in a new domain.
    fn declare(&mut self, apart: &[Vec<usize>]) -> Vec<Option<Membership>> {
        let cx = self.cx;
        let domain = apart.iter().any(|others| !others.is_empty()).then(|| cx.md_self_referential(&[]));
        let new_scope = |others: &Vec<usize>| {
            domain
                .filter(|_| !others.is_empty())
                .map(|domain| cx.md_self_referential(&[MdOperand::Node(domain)]))
        };
        let scopes: Vec<Option<Md>> = apart.iter().map(new_scope).collect();
        for &scope in scopes.iter().flatten() {
            let signature = cx.function_type(Type::VOID, &[Type::METADATA]);
            let callee = cx.declare(GlobalData::function(
                cx,
                b"llvm.experimental.noalias.scope.decl",
                signature,
                AttrList::EMPTY,
            ));
            let list = ConstKind::Metadata(MdOperand::Node(cx.md_tuple(&[MdOperand::Node(scope)])));
            self.builder().call(callee, &[cx.constant(Type::METADATA, list).into()]);
        }
        let membership = |(own, others): (&Option<Md>, &Vec<usize>)| {
            Some(Membership {
                own: (*own)?,
                apart: others.iter().filter_map(|&other| scopes[other]).collect(),
            })
        };
        scopes.iter().zip(apart).map(membership).collect()
    }

    /// The attachments of an instruction, less those that speak of the old order.
    pub fn lasting_attachments(&self, attachments: Attachments) -> Attachments {
        self.cx.filter_attachments(attachments, |kind| match kind {
            b"llvm.access.group" | b"llvm.mem.parallel_loop_access" => false,
            b"alias.scope" | b"noalias" => !self.nest.declares_scopes,
            _ => true,
        })
    }

    pub fn set_apart_from_program(&mut self, temporary: Inst) {
        let list = self.scopes.program.map(|scope| self.cx.md_tuple(&[MdOperand::Node(scope)]));
        self.func.data_mut(temporary).attachments =
            self.cx.with_attachment(Attachments::NONE, "noalias", list);
    }

    /// Puts the copy of an access to `base` into the scopes of its array and of its class.
    pub fn add_scopes(&mut self, copy: Inst, base: Value, class: Option<usize>) {
        let (cx, scopes) = (self.cx, &self.scopes);
        let of_array = scopes.arrays.iter().find(|entry| entry.0 == base).map(|entry| &entry.1);
        let memberships =
            of_array.into_iter().chain(class.and_then(|class| scopes.classes.get(class)?.as_ref()));
        let own: Vec<Md> =
            memberships.clone().map(|membership| membership.own).chain(scopes.program).collect();
        let apart: Vec<Md> = memberships.flat_map(|membership| membership.apart.iter().copied()).collect();
        for (kind, added) in
            [("alias.scope", own), ("noalias", apart)].into_iter().filter(|entry| !entry.1.is_empty())
        {
            let attachments = self.func[copy].attachments;
            let old = cx.attachment(attachments, kind).map_or(&[][..], |list| cx.md_operands(list));
            let list: Vec<MdOperand> =
                old.iter().copied().chain(added.into_iter().map(MdOperand::Node)).collect();
            self.func.data_mut(copy).attachments =
                cx.with_attachment(attachments, kind, Some(cx.md_tuple(&list)));
        }
    }
}
