//! `%name = type ...`

use cranelift_entity::EntityRef;

use super::MAX_NESTING;
use super::error::{Result, error};
use super::lexer::{Lexer, Name};
use super::outline::Item;
use super::scope::{Parser, Scope};
use crate::ir::{Context, NamedType, NamedTypeData, Type, TypeData};

pub(super) fn read<'s>(cx: &mut Context, scope: &mut Scope<'s>, items: &[Item]) -> Result<()> {
    let (mut structs, mut aliases) = (Vec::new(), Vec::new());
    for item in items {
        let mut lex = item.lexer(scope.source);
        let (offset, name) = (lex.offset(), lex.name(b'%')?);
        lex.expect(b'=')?;
        lex.expect_word("type")?;
        if starts_struct(lex) {
            let symbol = Some(name.text()).filter(|text| !text.is_empty()).map(|text| cx.symbol(text));
            let named = cx.named_types.push(NamedTypeData { name: symbol, body: None, sized: false });
            define(scope, offset, name, cx.intern_type(TypeData::Named(named)))?;
            structs.push((offset, lex));
        } else {
            aliases.push((offset, name, lex));
        }
    }
    // Any other type only gets a second spelling, which is forgotten.
    for (offset, name, lex) in aliases {
        let ty = definition(&mut Parser::new(cx, scope), lex)?.unwrap_or(Type::VOID);
        if !fits_when_spelled_out(cx, ty, &mut { MAX_NESTING }) {
            return Err(error(
                offset,
                format!("a type that is no struct can name at most {MAX_NESTING} parts"),
            ));
        }
        define(scope, offset, name, ty)?;
    }
    let mut parser = Parser::new(cx, scope);
    let bodies: Vec<_> =
        structs.iter().map(|&(_, lex)| definition(&mut parser, lex)).collect::<Result<_>>()?;
    drop(parser);
    cx.named_types.values_mut().zip(bodies).for_each(|(data, body)| data.body = body);

    let mut nesting = Nesting::default();
    for (index, &(offset, _)) in structs.iter().enumerate() {
        let ty = cx.intern_type(TypeData::Named(NamedType::new(index)));
        nesting.depth(cx, ty, 0).map_err(|message| error(offset, message))?;
    }
    Ok(())
}

/// Second spellings that use each other could stand for a type of exponential length.
fn fits_when_spelled_out(cx: &Context, ty: Type, parts_left: &mut u32) -> bool {
    let Some(left) = parts_left.checked_sub(1) else { return false };
    *parts_left = left;
    matches!(cx[ty], TypeData::Named(_))
        || cx.type_parts(ty).all(|part| fits_when_spelled_out(cx, part, parts_left))
}

fn starts_struct(mut lex: Lexer) -> bool {
    lex.eat(b'<');
    lex.peek() == b'{' || lex.at_word("opaque")
}

fn define<'s>(scope: &mut Scope<'s>, offset: usize, name: Name<'s>, ty: Type) -> Result<()> {
    scope.types.insert(name, ty).map_or(Ok(()), |_| Err(error(offset, "this type is defined twice")))
}

/// `None` for an opaque struct.
fn definition<'s>(parser: &mut Parser<'s, '_>, lex: Lexer<'s>) -> Result<Option<Type>> {
    parser.lex = lex;
    let ty = match () {
        () if parser.lex.eat_word("opaque") => None,
        () if starts_struct(lex) => Some(parser.base_type()?),
        () => Some(parser.ty()?),
    };
    parser.end_of_item()?;
    Ok(ty)
}

/// How deeply each type nests, names looked through. Everything that walks a type relies on the limit.
#[derive(Default)]
struct Nesting {
    /// `None` while the type's parts are being measured.
    depths: rustc_hash::FxHashMap<Type, Option<u32>>,
}

impl Nesting {
    /// Also works out which named types have a size, parts before wholes.
    fn depth(&mut self, cx: &mut Context, ty: Type, above: u32) -> std::result::Result<u32, String> {
        let too_deep = || format!("this type is nested deeper than the limit of {MAX_NESTING}");
        if let Some(known) = self.depths.get(&ty) {
            return known.ok_or_else(|| "this type contains itself".into());
        } else if above > MAX_NESTING {
            return Err(too_deep());
        }
        self.depths.insert(ty, None);
        let mut depth = 0;
        for part in cx.type_parts(ty).collect::<Vec<_>>() {
            depth = depth.max(1 + self.depth(cx, part, above + 1)?);
        }
        if let TypeData::Named(named) = cx[ty] {
            cx.named_types[named].sized = cx.named_types[named].body.is_some_and(|body| cx.is_sized(body));
        }
        self.depths.insert(ty, Some(depth));
        if depth > MAX_NESTING { Err(too_deep()) } else { Ok(depth) }
    }
}
