//! Cutting a pipeline down.

use super::{Case, Compiler, Failure, FailureKind};
use crate::passes::{NestedPass, Outline};

fn text(passes: &[NestedPass]) -> String {
    Outline { passes: passes.into() }.to_string()
}

impl Case {
    /// Names the first pass after which the failure shows. If it can, it makes the case that pass
    /// alone, on the output of the earlier ones.
    pub fn isolate_first_bad_pass(&mut self, compiler: &dyn Compiler) -> Option<String> {
        let written = Outline::parse(&self.pipeline).ok()?.passes;
        let spelled = compiler.spell_out(&self.pipeline).and_then(|spelled| Outline::parse(&spelled).ok());
        if let ([only], Some([_]) | None) =
            (&written[..], spelled.as_ref().map(|outline| &outline.passes[..]))
        {
            return Some(only.name().into());
        }
        let (passes, options) = (spelled.map_or(written, |outline| outline.passes), self.quick_search());
        let fails_after = |count: usize| {
            let failure = self.try_out(compiler, &self.module, &text(&passes[..count]), &options);
            failure.filter(|failure| {
                failure.is_same_as(&self.failure) || is_miscompile(failure) && is_miscompile(&self.failure)
            })
        };
        let counts: Vec<usize> = (1..=passes.len()).collect();
        let index = counts.partition_point(|&count| fails_after(count).is_none());
        let culprit = passes.get(index)?;
        (self.failure, self.pipeline) = (fails_after(index + 1)?, text(&passes[..=index]));
        let alone = text(&passes[index..=index]);
        if index > 0
            && let Ok(prepared) = compiler.compile(&self.module, &text(&passes[..index]))
            && let Some(failure) = self.try_out(compiler, &prepared, &alone, &options)
            && failure.is_same_as(&self.failure)
        {
            *self = Self { module: prepared, pipeline: alone, failure };
        }
        self.drop_passes(compiler);
        Some(culprit.name().into())
    }

    /// Drops runs of passes, and then single ones.
    pub(super) fn drop_passes(&mut self, compiler: &dyn Compiler) {
        let Ok(Outline { mut passes }) = Outline::parse(&self.pipeline) else { return };
        let mut length = passes.len() / 2;
        while length > 0 {
            let mut start = 0;
            while start < passes.len() {
                let rest = [&passes[..start], passes.get(start + length..).unwrap_or_default()].concat();
                if !rest.is_empty() && self.adopt(compiler, &rest) {
                    passes = rest;
                } else {
                    start += length;
                }
            }
            length /= 2;
        }
    }

    /// Leaves out the parameters and the adaptors, if they are not needed.
    pub(super) fn tidy_pipeline(&mut self, compiler: &dyn Compiler) {
        let simplifications: [fn(&mut NestedPass); 2] =
            [|pass| pass.head = pass.name().into(), |pass| pass.adaptors.clear()];
        for simplify in simplifications {
            let Ok(Outline { mut passes }) = Outline::parse(&self.pipeline) else { return };
            passes.iter_mut().for_each(simplify);
            self.adopt(compiler, &passes);
        }
    }

    /// Makes `passes` the pipeline, if they are another and fail the same way.
    fn adopt(&mut self, compiler: &dyn Compiler, passes: &[NestedPass]) -> bool {
        let pipeline = text(passes);
        let holds = pipeline != self.pipeline
            && self.holds_for(compiler, &self.module, &pipeline, &self.quick_search());
        if holds {
            self.pipeline = pipeline;
        }
        holds
    }
}

/// A later pass may turn one symptom into another.
fn is_miscompile(failure: &Failure) -> bool {
    matches!(failure.kind, FailureKind::Miscompile(_))
}
