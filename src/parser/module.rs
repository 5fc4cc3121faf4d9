//! Reads the items of an outline, kind by kind, into a module.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;
use rayon::prelude::*;

use super::error::{Result, error, quoted};
use super::global::{self, Header};
use super::lexer::{Lexer, Name};
use super::outline::{Item, Outline};
use super::scope::{Parser, Scope};
use super::{named_types, targets, upgrade};
use crate::ir::{ComdatSelection, Context, DataLayout, Global, Module, verify_global};

pub(super) fn read(source: &[u8], outline: &Outline, parallel: bool) -> Result<Module> {
    let scope = Scope { source, ..Scope::default() };
    let mut reader = Reader { module: Module::default(), scope, outline, parallel };
    for item in &outline.settings {
        reader.setting(item.lexer(source))?;
    }
    let triple = outline.settings.iter().rfind(|item| item.lexer(source).at_word("target"));
    targets::infer_data_layout(&mut reader.module.cx, triple.map_or(0, |item| item.span().start))?;
    named_types::read(&mut reader.module.cx, &mut reader.scope, &outline.types)?;
    reader.attribute_groups()?;
    reader.name_globals()?;
    reader.nodes()?;
    reader.named_metadata()?;
    let headers = reader.globals()?;
    reader.bodies(&headers)?;
    upgrade::finish(&mut reader.module);
    Ok(reader.module)
}

struct Reader<'s, 'o> {
    module: Module,
    scope: Scope<'s>,
    outline: &'o Outline,
    parallel: bool,
}

impl<'s> Reader<'s, '_> {
    /// Reads each of `items`, which `read` gets with its index.
    fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        read: impl Fn(&mut Parser<'s, '_>, usize, &I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (cx, scope) = (&self.module.cx, &self.scope);
        if !self.parallel {
            let mut parser = Parser::new(cx, scope);
            let mut results = Vec::with_capacity(items.len());
            for (index, item) in items.iter().enumerate() {
                results.push(read(&mut parser, index, item)?);
            }
            return Ok(results);
        }
        // Collecting the results as they are writes each in its place, where they are then unwrapped.
        let items = items.par_iter().enumerate();
        let results =
            items.map_init(|| Parser::new(cx, scope), |parser, (index, item)| read(parser, index, item));
        results.collect::<Vec<_>>().into_iter().collect()
    }

    fn each_item<T: Send>(
        &self,
        items: &[Item],
        read: impl Fn(&mut Parser<'s, '_>, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.each(items, |parser, index, item| {
            parser.lex = item.lexer(parser.scope.source);
            let result = read(parser, index)?;
            parser.end_of_item()?;
            Ok(result)
        })
    }

    fn setting(&mut self, mut lex: Lexer<'s>) -> Result<()> {
        let cx = &mut self.module.cx;
        if lex.peek() == b'^' {
            // opt drops the ThinLTO summary too.
            return Ok(());
        } else if lex.peek() == b'$' {
            let start = lex;
            let Name::Text(name) = lex.name(b'$')? else { return Err(start.expected("a comdat's name")) };
            lex.expect(b'=')?;
            lex.expect_word("comdat")?;
            let selection = lex.expect_keyword("a comdat's selection kind", ComdatSelection::from_keyword)?;
            if self.scope.comdats.insert(name, selection).is_some() {
                return Err(start.error("this comdat is defined twice"));
            }
        } else if lex.eat_word("source_filename") {
            lex.expect(b'=')?;
            self.module.source_filename = Some(cx.symbol(lex.string()?));
        } else if lex.eat_word("module") {
            lex.expect_word("asm")?;
            let text = lex.string()?;
            let lines = text.strip_suffix(b"\n").unwrap_or(&text).split(|&byte| byte == b'\n');
            self.module.assembly.extend(lines.filter(|_| !text.is_empty()).map(|line| cx.symbol(line)));
        } else if lex.eat_word("target") {
            target(&mut lex, cx)?;
        }
        lex.expect_end()
    }

    fn attribute_groups(&mut self) -> Result<()> {
        for (number, attributes) in
            self.each_item(&self.outline.attribute_groups, |parser, _| parser.attribute_group())?
        {
            self.scope.attribute_groups.entry(number).or_default().extend(attributes);
        }
        Ok(())
    }

    /// A global's id is its place in the outline.
    fn name_globals(&mut self) -> Result<()> {
        let names = self.each(&self.outline.globals, |parser, _, item| {
            global::find_name(item.lexer(parser.scope.source))
        })?;
        self.scope.globals.reserve(names.len());
        let mut next_number = 0;
        for (index, (offset, name)) in names.into_iter().enumerate() {
            let name = Name::in_sequence(Some(name), &mut next_number, offset)?;
            if let Some(earlier) = self.scope.globals.insert(name, Global::new(index)) {
                let (_, name) =
                    global::find_name(self.outline.globals[earlier.index()].lexer(self.scope.source))?;
                return Err(error(offset, format!("`@{name}` is defined twice")));
            }
        }
        Ok(())
    }

    fn nodes(&mut self) -> Result<()> {
        let items = &self.outline.nodes;
        for (item, &number) in items.iter().zip(&self.outline.node_numbers) {
            if !self.scope.nodes.define(number) {
                return Err(error(item.span().start, format!("`!{number}` is defined twice")));
            }
        }
        self.module.cx.reserve_numbered_md(items.len());
        let nodes = self.each_item(items, |parser, index| parser.numbered_node(index))?;
        self.scope.nodes.merged = self.module.cx.define_numbered_md(nodes);
        Ok(())
    }

    /// Lists of one name are joined.
    fn named_metadata(&mut self) -> Result<()> {
        let mut places = rustc_hash::FxHashMap::default();
        for (name, nodes) in
            self.each_item(&self.outline.named_metadata, |parser, _| parser.named_metadata())?
        {
            let lists = &mut self.module.named_metadata;
            let place = *places.entry(name).or_insert_with(|| {
                lists.push((name, Vec::new()));
                lists.len() - 1
            });
            lists[place].1.extend(nodes);
        }
        Ok(())
    }

    /// Returns the headers of the functions that have a body.
    fn globals(&mut self) -> Result<Vec<Header<'s>>> {
        let items = &self.outline.globals;
        let globals = self.each_item(items, |parser, index| parser.global(Global::new(index)))?;
        let (mut headers, mut has_body) = (Vec::new(), Vec::with_capacity(items.len()));
        for (data, header) in globals {
            self.module.globals.push(self.module.cx.declare(data));
            has_body.push(header.is_some());
            headers.extend(header);
        }
        self.scope.has_globals = true;
        for (offset, global, ty) in self.scope.pending.global_uses.take() {
            global::check_use(&self.module.cx, offset, global, ty)?;
        }
        self.each(items, |parser, index, item| {
            verify_global(parser.cx, Global::new(index), &|global| has_body[global.index()]).map_err(
                |fault| error(item.span().start, fault.message).with_help(format!("at {}", fault.place)),
            )
        })?;
        Ok(headers)
    }

    fn bodies(&mut self, headers: &[Header<'s>]) -> Result<()> {
        self.module.functions = self.each(headers, |parser, _, header| parser.body(header, &[]))?;

        // Labels are forgotten after each body, so the few whose address is taken are read again.
        let mut addressed: BTreeMap<Global, Vec<_>> = BTreeMap::new();
        for (offset, function, label) in self.scope.pending.block_addresses.take() {
            addressed.entry(function).or_default().push((offset, label));
        }
        for (function, mut labels) in addressed {
            labels.sort_by_key(|entry| entry.0);
            let Ok(index) = headers.binary_search_by_key(&function, |header| header.global) else {
                return Err(error(labels[0].0, "a blockaddress must name a function that has a body"));
            };
            self.module.functions[index] =
                Parser::new(&self.module.cx, &self.scope).body(&headers[index], &labels)?;
        }
        Ok(())
    }
}

fn target(lex: &mut Lexer, cx: &mut Context) -> Result<()> {
    let is_triple = lex.eat_word("triple");
    if !is_triple && !lex.eat_word("datalayout") {
        return Err(lex.expected("`triple` or `datalayout`"));
    }
    lex.expect(b'=')?;
    let (offset, text) = (lex.offset(), lex.string()?);
    if is_triple {
        cx.target_triple = (!text.is_empty()).then(|| cx.symbol(text));
    } else {
        cx.data_layout = DataLayout::parse(&String::from_utf8_lossy(&text)).map_err(|part| {
            error(offset, format!("the data layout has a malformed part, {}", quoted(part.as_bytes())))
        })?;
    }
    Ok(())
}
