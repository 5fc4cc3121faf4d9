//! Attributes and calling conventions.

use smallvec::SmallVec;

use super::error::{Result, quoted};
use super::lexer::Lexer;
use super::scope::Parser;
use super::token;
use crate::ir::{Align, AttrSet, Attribute, AttributeKind, AttributePlace, AttributeValue, Symbol};

/// The conventions that have a name, by number. Any other is spelled `cc` and its number.
const CONVENTIONS: &str = "8=fastcc 9=coldcc 10=ghccc 13=anyregcc 14=preserve_mostcc 15=preserve_allcc \
    16=swiftcc 17=cxx_fast_tlscc 18=tailcc 19=cfguard_checkcc 20=swifttailcc 21=preserve_nonecc \
    64=x86_stdcallcc 65=x86_fastcallcc 66=arm_apcscc 67=arm_aapcscc 68=arm_aapcs_vfpcc 69=msp430_intrcc \
    70=x86_thiscallcc 71=ptx_kernel 72=ptx_device 75=spir_func 76=spir_kernel 77=intel_ocl_bicc \
    78=x86_64_sysvcc 79=win64cc 80=x86_vectorcallcc 81=hhvmcc 82=hhvm_ccc 83=x86_intrcc 84=avr_intrcc \
    85=avr_signalcc 87=amdgpu_vs 88=amdgpu_gs 89=amdgpu_ps 90=amdgpu_cs 91=amdgpu_kernel 92=x86_regcallcc \
    93=amdgpu_hs 95=amdgpu_ls 96=amdgpu_es 97=aarch64_vector_pcs 98=aarch64_sve_vector_pcs 100=amdgpu_gfx \
    102=aarch64_sme_preservemost_from_x0 103=aarch64_sme_preservemost_from_x2 104=amdgpu_cs_chain \
    105=amdgpu_cs_chain_preserve 106=m68k_rtdcc 107=graalcc 110=riscv_vector_cc \
    111=aarch64_sme_preservemost_from_x1 124=amdgpu_gfx_whole_wave 125=cheriot_compartmentcallcc \
    126=cheriot_compartmentcalleecc 127=cheriot_librarycallcc";

/// How far ahead the end of a list of attributes is looked for.
const LONGEST_CACHED: usize = 256;

impl<'s> Parser<'s, '_> {
    /// `attributes #0 = { ... }`
    pub fn attribute_group(&mut self) -> Result<(u32, Vec<Attribute>)> {
        self.lex.expect_word("attributes")?;
        if self.lex.peek() != b'#' {
            return Err(self.lex.expected("a group's number, such as `#0`"));
        }
        let (number, mut attributes) = (self.lex.sigil_number()?, Vec::new());
        self.lex.expect(b'=')?;
        self.lex.expect(b'{')?;
        while !self.lex.eat(b'}') {
            attributes.push(self.attribute(None)?.ok_or_else(|| self.lex.expected("an attribute"))?);
        }
        Ok((number, attributes))
    }

    /// The attributes of a parameter or a result.
    #[inline]
    pub fn value_attributes(&mut self, place: AttributePlace) -> Result<AttrSet> {
        if !matches!(self.lex.peek(), b'a'..=b'z' | b'"') {
            return Ok(AttrSet::EMPTY);
        }
        // A few lists recur throughout a module, so the text up to the next value is looked up first.
        let (start, rest) = (self.lex, self.lex.rest());
        let end = memchr::memchr3(b'%', b'@', b',', &rest[..rest.len().min(LONGEST_CACHED)]);
        let key = end.map(|end| (place, &rest[..=end]));
        if let Some(&(set, len)) = key.and_then(|key| self.caches.value_attributes.get(&key)) {
            self.lex.skip(len);
            return Ok(set);
        }
        let mut attributes = SmallVec::<[Attribute; 8]>::new();
        while let Some(attribute) = self.attribute(Some(place))? {
            attributes.push(attribute);
        }
        let text = self.lex.since(start);
        let set = *self.caches.attribute_sets.entry(text).or_insert_with(|| self.cx.attr_set(&attributes));
        if let Some(key) = key.filter(|key| text.len() < key.1.len()) {
            self.caches.value_attributes.insert(key, (set, text.len()));
        }
        Ok(set)
    }

    /// The attributes of a function, a call or a variable, with those of the groups that it names.
    pub fn function_attributes(&mut self) -> Result<AttrSet> {
        let (start, mut own, mut groups) = (self.lex, Vec::new(), SmallVec::<[u32; 2]>::new());
        loop {
            match self.lex.peek() {
                b'#' if self.lex.peek_second().is_ascii_digit() => groups.push(self.lex.sigil_number()?),
                b'a'..=b'z' | b'"' if let Some(attribute) = self.attribute(None)? => own.push(attribute),
                _ => break,
            }
        }
        if own.is_empty() && groups.is_empty() {
            return Ok(AttrSet::EMPTY);
        }
        // As in opt, a group that is not defined is empty.
        let grouped = groups.iter().filter_map(|number| self.scope.attribute_groups.get(number)).flatten();
        let intern = || self.cx.attr_set(&own.iter().chain(grouped).copied().collect::<Vec<_>>());
        Ok(*self.caches.attribute_sets.entry(self.lex.since(start)).or_insert_with(intern))
    }

    /// A function's alignment may stand among its attributes.
    pub fn split_alignment(&mut self, set: AttrSet) -> (AttrSet, Option<Align>) {
        let cx = self.cx;
        *self.caches.split_sets.entry(set).or_insert_with(|| {
            let Some(AttributeValue::Int(bytes)) = cx.attribute(set, "align") else { return (set, None) };
            let is_other =
                |it: &Attribute| it.value != AttributeValue::Int(bytes) || &cx[it.name] != b"align";
            (
                cx.attr_set(&cx[set].iter().copied().filter(is_other).collect::<Vec<_>>()),
                Align::from_bytes(bytes),
            )
        })
    }

    /// `place` is `None` for a function.
    fn attribute(&mut self, place: Option<AttributePlace>) -> Result<Option<Attribute>> {
        let start = self.lex;
        if self.lex.peek() == b'"' {
            let name = self.string_symbol()?;
            let value = if self.lex.eat(b'=') { self.string_symbol()? } else { Symbol::EMPTY };
            return Ok(Some(Attribute { name, value: AttributeValue::Quoted(value) }));
        }
        let Some(kind) = self.lex.keyword(AttributeKind::from_keyword) else { return Ok(None) };
        if !kind.applies_to(place.unwrap_or(AttributePlace::Function)) && kind != AttributeKind::Align {
            return Err(start.error(format!("`{}` cannot stand here", kind.keyword())));
        }
        Ok(Some(Attribute { name: self.attribute_name(kind), value: self.attribute_value(kind)? }))
    }

    fn attribute_name(&mut self, kind: AttributeKind) -> Symbol {
        *self.caches.attribute_names.entry(kind).or_insert_with(|| self.cx.symbol(kind.keyword()))
    }

    fn attribute_value(&mut self, kind: AttributeKind) -> Result<AttributeValue> {
        use AttributeKind::*;
        Ok(match kind {
            _ if kind < ByRef => AttributeValue::None,
            _ if kind.takes_type() => {
                self.lex.expect(b'(')?;
                let ty = self.ty()?;
                self.lex.expect(b')')?;
                AttributeValue::Type(ty)
            }
            Align | AlignStack => {
                let in_parentheses = !self.lex.eat(b'=') && self.lex.eat(b'(');
                let align = self.alignment()?;
                if in_parentheses {
                    self.lex.expect(b')')?;
                }
                AttributeValue::Int(align.bytes())
            }
            Dereferenceable | DereferenceableOrNull => match (self.lex, self.lex.number_in_parentheses()?) {
                (start, 0) => return Err(start.error("the number of bytes cannot be zero")),
                (_, bytes) => AttributeValue::Int(bytes),
            },
            UwTable if self.lex.peek() != b'(' => AttributeValue::None,
            _ => AttributeValue::Text(self.attribute_arguments(kind)?),
        })
    }

    /// What stands between parentheses, spaced as opt does.
    fn attribute_arguments(&mut self, kind: AttributeKind) -> Result<Symbol> {
        let start = self.lex;
        self.lex.expect(b'(')?;
        let (mut text, mut depth) = (SmallVec::<[u8; 64]>::new(), 0);
        let tight = matches!(kind, AttributeKind::AllocSize | AttributeKind::VscaleRange);
        while depth > 0 || self.lex.peek() != b')' {
            let (here, token) = (self.lex, self.lex.any_token()?);
            match token {
                b"(" => depth += 1,
                b")" => depth -= 1,
                b"," | b":" => {}
                _ if is_argument(kind, token) => {}
                _ => return Err(here.error(format!("`{}` does not take {}", kind.keyword(), quoted(token)))),
            }
            let spaced = match text.last() {
                Some(b',' | b':') => !tight,
                last => last.is_some_and(|&last| token::is_name_byte(last) && token::is_name_byte(token[0])),
            };
            text.extend(spaced.then_some(b' '));
            text.extend_from_slice(token);
        }
        self.lex.skip(1);
        if text.last().is_none_or(|last| b",:".contains(last)) {
            return Err(start.error(format!("`{}` needs more between its parentheses", kind.keyword())));
        }
        Ok(*self
            .caches
            .attribute_arguments
            .entry((kind, self.lex.since(start)))
            .or_insert_with(|| self.cx.symbol(&text)))
    }

    /// As it is printed; empty for C's.
    #[inline]
    pub fn convention(&mut self) -> Result<Symbol> {
        let word = self.lex.peek_word();
        if word.starts_with(b"cc") || word.ends_with(b"cc") || word.contains(&b'_') {
            return self.rarer_convention(word);
        }
        Ok(Symbol::EMPTY)
    }

    fn rarer_convention(&mut self, word: &'s [u8]) -> Result<Symbol> {
        let mut named = CONVENTIONS.split(' ').filter_map(|entry| entry.split_once('='));
        let number = match word {
            b"ccc" => self.lex.keyword(|_| Some(0)).unwrap_or(0),
            b"riscv_vls_cc" => return riscv_vls_convention(&mut self.lex).map(|text| self.cx.symbol(text)),
            [b'c', b'c', ..] => {
                self.lex.skip(2);
                self.lex.number::<u16>()?
            }
            _ => {
                let known =
                    self.lex.keyword(|word| named.any(|entry| entry.1.as_bytes() == word).then_some(word));
                return Ok(known.map_or(Symbol::EMPTY, |word| self.symbol(word.into())));
            }
        };
        Ok(match named.find(|entry| entry.0.parse() == Ok(number)) {
            Some((_, name)) => self.cx.symbol(name),
            None if number == 0 => Symbol::EMPTY,
            None => self.cx.symbol(format!("cc{number}")),
        })
    }
}

fn riscv_vls_convention(lex: &mut Lexer) -> Result<String> {
    lex.expect_word("riscv_vls_cc")?;
    let bits: u32 = if lex.peek() == b'(' { lex.number_in_parentheses()? } else { 128 };
    Ok(format!("riscv_vls_cc({bits})"))
}

/// Whether a word, a number or a string can stand between the parentheses of `kind`.
fn is_argument(kind: AttributeKind, token: &[u8]) -> bool {
    let is_number = matches!(token::integer(token), Ok(([], _)));
    let words = match kind {
        AttributeKind::Memory => {
            "none read write readwrite argmem inaccessiblemem errnomem target_mem0 target_mem1"
        }
        AttributeKind::Captures => "none address address_is_null provenance read_provenance ret",
        AttributeKind::UwTable => "sync async",
        AttributeKind::NoFpClass if !is_number => {
            "all nan snan qnan inf ninf pinf zero nzero pzero sub nsub psub norm nnorm pnorm"
        }
        AttributeKind::AllocKind if let [b'"', kinds @ .., b'"'] = token => {
            return kinds
                .split(|&byte| byte == b',')
                .all(|word| is_among("alloc realloc free uninitialized zeroed aligned", word));
        }
        AttributeKind::AllocKind => "",
        AttributeKind::Range => return is_number || matches!(token, [b'i', b'1'..=b'9', ..]),
        _ => return is_number,
    };
    is_among(words, token)
}

fn is_among(words: &str, word: &[u8]) -> bool {
    words.split(' ').any(|known| known.as_bytes() == word)
}
