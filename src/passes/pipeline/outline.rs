//! A pipeline as text that can be cut down, whether or not its passes are known here.

use std::fmt;

use super::PipelineError;
use super::syntax::{self, Element};

/// The passes of a pipeline in order, each with the adaptors that it stands in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub passes: Vec<NestedPass>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NestedPass {
    /// The name with its parameters.
    pub head: String,
    /// The outermost first, each with a number that tells it from others of its name.
    pub adaptors: Vec<(String, usize)>,
}

impl NestedPass {
    pub fn name(&self) -> &str {
        self.head.split('<').next().unwrap_or_default()
    }
}

impl Outline {
    pub fn parse(text: &str) -> Result<Self, PipelineError> {
        let mut outline = Self::default();
        outline.add(&syntax::parse(text)?, &[]);
        Ok(outline)
    }

    fn add(&mut self, elements: &[Element], adaptors: &[(String, usize)]) {
        for Element { head, offset, inner } in elements {
            match inner {
                Some(inner) => self.add(inner, &[adaptors, &[(head.to_string(), *offset)]].concat()),
                None => self.passes.push(NestedPass { head: head.to_string(), adaptors: adaptors.into() }),
            }
        }
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut open: &[(String, usize)] = &[];
        for (index, pass) in self.passes.iter().enumerate() {
            let shared = open.iter().zip(&pass.adaptors).take_while(|(old, new)| old == new).count();
            write!(f, "{}{}", ")".repeat(open.len() - shared), if index == 0 { "" } else { "," })?;
            pass.adaptors[shared..].iter().try_for_each(|(adaptor, _)| write!(f, "{adaptor}("))?;
            f.write_str(&pass.head)?;
            open = &pass.adaptors;
        }
        f.write_str(&")".repeat(open.len()))
    }
}
