//! Attributes.

use super::text::{Printer, Remembered};
use crate::ir::{AttrSet, Attribute, AttributeValue, Symbol};

impl Printer<'_> {
    /// The attributes of a parameter or a result, each after a space.
    #[inline]
    pub fn attributes(&mut self, set: AttrSet) {
        if set != AttrSet::EMPTY {
            self.remembering(Remembered::Attributes(set), |this| {
                this.cx[set].iter().for_each(|attribute| this.attribute(attribute, false));
            });
        }
    }

    /// ` #0`
    #[inline]
    pub fn group_reference(&mut self, set: AttrSet) {
        if set != AttrSet::EMPTY {
            self.labelled(" #", self.numbering.group_number(set), "");
        }
    }

    pub fn group_definition(&mut self, set: AttrSet) {
        self.labelled("attributes #", self.numbering.group_number(set), " = {");
        self.cx[set].iter().for_each(|attribute| self.attribute(attribute, true));
        self.put(" }\n");
    }

    /// The line above a function, which leaves out the attributes in quotes.
    pub fn attribute_comment(&mut self, set: AttrSet) {
        let mut keywords =
            self.cx[set].iter().filter(|it| !matches!(it.value, AttributeValue::Quoted(_))).peekable();
        if keywords.peek().is_some() {
            self.remembering(Remembered::Comment(set), |this| {
                this.put("; Function Attrs:");
                keywords.for_each(|attribute| this.attribute(attribute, false));
                this.put("\n");
            });
        }
    }

    fn attribute(&mut self, attribute: &Attribute, in_group: bool) {
        let name = &self.cx[attribute.name];
        self.put(" ");
        match attribute.value {
            AttributeValue::Quoted(_) => self.string(name),
            _ => self.put(name),
        }
        match attribute.value {
            AttributeValue::None | AttributeValue::Quoted(Symbol::EMPTY) => {}
            AttributeValue::Int(bytes) if in_group && name.starts_with(b"align") => {
                self.labelled("=", bytes, "")
            }
            AttributeValue::Int(bytes) if name == b"align" => self.labelled(" ", bytes, ""),
            AttributeValue::Int(number) => self.labelled("(", number, ")"),
            AttributeValue::Type(ty) => {
                self.put("(");
                self.ty(ty);
                self.put(")");
            }
            AttributeValue::Text(text) => self.put([b"(", &self.cx[text], b")"].concat()),
            AttributeValue::Quoted(text) => {
                self.put("=");
                self.symbol_string(text);
            }
        }
    }
}
