//! The sections of a module, in opt's order, and the sharing of them among threads.

use std::io;

use cranelift_entity::{EntitySet, SecondaryMap};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::numbering::Numbering;
use super::survey::Survey;
use super::text::Printer;
use crate::ir::{Comdat, Function, Global, GlobalKind, Md, Module};

/// How much one thread prints at a time, in lines.
const LINES_PER_PIECE: usize = 1024;
/// Below this many lines, starting threads costs more than they save.
const PARALLEL_LINES: usize = 8 * LINES_PER_PIECE;
/// How many pieces each thread gets before what they have printed is written.
const PIECES_PER_THREAD: usize = 4;

/// The globals that are printed, by kind.
struct Contents<'m> {
    module: &'m Module,
    bodies: SecondaryMap<Global, Option<&'m Function>>,
    /// Variables, aliases and ifuncs.
    data: [Vec<Global>; 3],
    functions: Vec<Global>,
    parallel: bool,
}

enum Piece<'a> {
    Preamble,
    /// The blank line that starts a section.
    Gap,
    Data(&'a [Global]),
    Functions(&'a [Global]),
    GroupsAndNamedMetadata,
    Nodes(&'a [Md]),
}

pub(super) fn write(module: &Module, out: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let mut contents = Contents::new(module);
    let numbering = contents.number();
    let pieces = contents.pieces(&numbering);
    let printer = || Printer::new(&module.cx, &numbering);
    if !contents.parallel {
        let mut printer = printer();
        pieces.iter().for_each(|piece| contents.print(&mut printer, piece));
        return out(&printer.out);
    }
    let mut printers: Vec<_> =
        (0..PIECES_PER_THREAD * rayon::current_num_threads()).map(|_| printer()).collect();
    for round in pieces.chunks(printers.len()) {
        printers.par_iter_mut().zip(round).for_each(|(printer, piece)| contents.print(printer, piece));
        for printer in &mut printers[..round.len()] {
            out(&printer.out)?;
            printer.out.clear();
        }
    }
    Ok(())
}

impl<'m> Contents<'m> {
    fn new(module: &'m Module) -> Self {
        let instructions: usize = module.functions.iter().map(Function::inst_capacity).sum();
        let parallel = instructions + module.globals.len() + module.cx.numbered_md_count() >= PARALLEL_LINES;
        let mut contents = Self {
            module,
            bodies: SecondaryMap::new(),
            data: Default::default(),
            functions: Vec::new(),
            parallel,
        };
        module.functions.iter().for_each(|func| contents.bodies[func.global()] = Some(func));
        module.globals.iter().for_each(|&global| contents.add(global));
        contents
    }

    fn add(&mut self, global: Global) {
        match self.module.cx[global].kind {
            GlobalKind::Variable { .. } => self.data[0].push(global),
            GlobalKind::Alias { .. } => self.data[1].push(global),
            GlobalKind::IFunc { .. } => self.data[2].push(global),
            GlobalKind::Function { .. } => self.functions.push(global),
        }
    }

    fn number(&mut self) -> Numbering {
        let (module, cx) = (self.module, &self.module.cx);
        let (mut numbering, mut survey) = (Numbering::default(), Survey::default());
        self.data.iter().flatten().for_each(|&global| survey.global(cx, global, None));
        survey.nodes.extend(module.named_metadata.iter().flat_map(|(_, nodes)| nodes));
        self.survey_functions(&mut survey);
        numbering.number_nodes(cx, &mut survey);

        // What is used but not listed comes last, by name. It may use more in turn.
        let mut listed = EntitySet::new();
        listed.extend(module.globals.iter().copied());
        loop {
            let mut unlisted: Vec<_> = survey
                .globals
                .order
                .drain(..)
                .filter(|&global| !cx[global].implicit && listed.insert(global))
                .collect();
            if unlisted.is_empty() {
                break;
            }
            unlisted.sort_by_key(|&global| &cx[cx[global].name]);
            for global in unlisted {
                self.add(global);
                survey.global(cx, global, self.bodies[global]);
            }
            numbering.number_nodes(cx, &mut survey);
        }
        numbering.number_groups(&survey);
        numbering.number_types(cx, &survey.types.order);
        numbering.number_globals(cx, self.data.iter().flatten().chain(&self.functions).copied());
        numbering.name_labels(&module.functions);
        numbering
    }

    fn survey_functions(&self, survey: &mut Survey) {
        let visit =
            |survey: &mut Survey, global: Global| survey.global(&self.module.cx, global, self.bodies[global]);
        if !self.parallel {
            return self.functions.iter().for_each(|&global| visit(survey, global));
        }
        let parts = self.functions.par_iter().fold(Survey::default, |mut part, &global| {
            visit(&mut part, global);
            part
        });
        parts.collect::<Vec<_>>().into_iter().for_each(|part| survey.append(part));
    }

    fn pieces<'a>(&'a self, numbering: &'a Numbering) -> Vec<Piece<'a>> {
        let mut pieces = vec![Piece::Preamble];
        for globals in self.data.iter().filter(|globals| !globals.is_empty()) {
            pieces.push(Piece::Gap);
            pieces.extend(globals.chunks(LINES_PER_PIECE / 8).map(Piece::Data));
        }
        let mut lines = 0;
        pieces.extend(
            self.functions
                .split_inclusive(|&global| {
                    lines += 4 + self.bodies[global].map_or(0, Function::inst_capacity);
                    let is_full = lines >= LINES_PER_PIECE;
                    lines = if is_full { 0 } else { lines };
                    is_full
                })
                .map(Piece::Functions),
        );
        pieces.push(Piece::GroupsAndNamedMetadata);
        pieces.extend((!numbering.nodes.is_empty()).then_some(Piece::Gap));
        pieces.extend(numbering.nodes.chunks(LINES_PER_PIECE).map(Piece::Nodes));
        pieces
    }

    fn print(&self, printer: &mut Printer, piece: &Piece) {
        match *piece {
            Piece::Preamble => self.preamble(printer),
            Piece::Gap => printer.put("\n"),
            Piece::Data(globals) => globals.iter().for_each(|&global| printer.variable_or_alias(global)),
            Piece::Functions(globals) => {
                for &global in globals {
                    printer.put("\n");
                    printer.function(global, self.bodies[global]);
                }
            }
            Piece::GroupsAndNamedMetadata => {
                section(printer, &printer.numbering.groups, |printer, &set| printer.group_definition(set));
                section(printer, &self.module.named_metadata, |printer, (name, nodes)| {
                    printer.named_metadata(*name, nodes)
                });
            }
            Piece::Nodes(nodes) => nodes.iter().for_each(|&node| printer.node_definition(node)),
        }
    }

    fn preamble(&self, printer: &mut Printer) {
        let (module, cx) = (self.module, &self.module.cx);
        if !module.identifier.is_empty() && !module.identifier.iter().any(|byte| b"\n\r".contains(byte)) {
            printer.put([b"; ModuleID = '", &module.identifier[..], b"'\n"].concat());
        }
        let settings = [
            ("source_filename = ", module.source_filename.map_or(&module.identifier[..], |name| &cx[name])),
            ("target datalayout = ", cx.data_layout.text.as_bytes()),
            ("target triple = ", cx.target_triple.map_or(&[][..], |triple| &cx[triple])),
        ];
        for (start, text) in settings.into_iter().filter(|setting| !setting.1.is_empty()) {
            printer.put(start);
            printer.string(text);
            printer.put("\n");
        }
        section(printer, &module.assembly, |printer, &line| {
            printer.put("module asm ");
            printer.symbol_string(line);
            printer.put("\n");
        });
        section(printer, &printer.numbering.types, |printer, &named| printer.type_definition(named));

        let mut seen = FxHashSet::default();
        let comdats =
            self.functions.iter().chain(&self.data[0]).filter_map(|&global| cx[global].placement.comdat);
        for comdat in comdats.filter(|comdat: &Comdat| seen.insert(comdat.name)) {
            printer.put("\n");
            printer.comdat_definition(comdat);
        }
    }
}

/// A blank line and then `items`, if there are any.
fn section<'a, T>(printer: &mut Printer<'a>, items: &[T], mut print: impl FnMut(&mut Printer<'a>, &T)) {
    if !items.is_empty() {
        printer.put("\n");
    }
    items.iter().for_each(|item| print(printer, item));
}
