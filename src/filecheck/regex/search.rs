//! Finds the leftmost, longest match of a list of steps.
//!
//! The search backtracks over where each step ends, longest first, which gives each variable the
//! text that POSIX gives it. Once it has done more than a little work it remembers the ends that
//! it has tried, so text, sets and `.*` take time linear in the input. Repeated groups and
//! back-references can take longer, so all work is charged to a budget.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{ByteSet, Node, UNBOUNDED};

/// A search may take this many steps, and [`BUDGET_PER_BYTE`] more for each byte of its input.
const BUDGET: usize = 50_000_000;
const BUDGET_PER_BYTE: usize = 200;
/// Less work than this is cheaper to do again than to remember.
const WORK_BEFORE_REMEMBERING: usize = 1000;
const NEAR_BYTES: usize = 256;
const MAX_REMEMBERED: usize = 1 << 22;

pub enum Step<'a> {
    Text(Cow<'a, [u8]>),
    Node(&'a Node),
    /// The text that these earlier steps matched.
    Again(Range<usize>),
}

/// Where each step starts, and then where the last one ends.
pub struct Match(SmallVec<[usize; 16]>);

impl Match {
    pub fn span(&self) -> Range<usize> {
        self.span_of(&(0..self.0.len() - 1))
    }

    pub fn span_of(&self, steps: &Range<usize>) -> Range<usize> {
        self.0[steps.start]..self.0[steps.end]
    }
}

#[derive(Debug)]
pub struct TooCostly;

/// `ignore_case` is for the text steps: sets were folded when they were parsed.
pub fn search(steps: &[Step], text: &[u8], ignore_case: bool) -> Result<Option<Match>, TooCostly> {
    let mut search = Search::new(steps, text, ignore_case);
    let mut from = 0;
    while let Some(starts) = search.candidates(from) {
        from = starts.end;
        for start in starts {
            if let Some(found) = search.longest_from(start)? {
                return Ok(Some(found));
            }
        }
    }
    Ok(None)
}

/// Most matches are close by, and found before a fast searcher could be set up.
pub fn find_text(text: &[u8], needle: &[u8]) -> Option<usize> {
    let Some(&first) = needle.first() else { return Some(0) };
    let near = &text[..text.len().min(NEAR_BYTES)];
    let found = memchr::memchr_iter(first, near).find(|&start| text[start..].starts_with(needle));
    found.or_else(|| Some(near.len() + memmem::find(&text[near.len()..], needle)?))
}

struct Search<'a> {
    steps: &'a [Step<'a>],
    text: &'a [u8],
    ignore_case: bool,
    is_single_line: bool,
    /// The steps that back-references refer to, each with the step that refers.
    referred: SmallVec<[(Range<usize>, usize); 2]>,
    /// One for each step of the attempt in hand.
    frames: SmallVec<[Frame; 16]>,
    /// A step, a context and an end.
    tried: FxHashSet<(usize, usize, usize)>,
    farthest: usize,
    work: usize,
    remember_after: usize,
}

struct Frame {
    start: usize,
    /// Two attempts with one context have the same text for the back-references still to come.
    context: usize,
    /// The ends still to try, in rising order.
    ends: Ends,
}

enum Ends {
    Range(Range<usize>),
    List(Vec<usize>),
}

impl<'a> Search<'a> {
    fn new(steps: &'a [Step<'a>], text: &'a [u8], ignore_case: bool) -> Self {
        let (mut is_single_line, mut referred) = (true, SmallVec::new());
        for (index, step) in steps.iter().enumerate() {
            match step {
                Step::Text(text) => is_single_line &= !text.contains(&b'\n'),
                Step::Node(node) => is_single_line &= !node.can_match_newline(),
                Step::Again(earlier) => referred.push((earlier.clone(), index)),
            }
        }
        let (frames, tried) = Default::default();
        let (farthest, work, remember_after) = (0, 0, WORK_BEFORE_REMEMBERING);
        Self {
            steps,
            text,
            ignore_case,
            is_single_line,
            referred,
            frames,
            tried,
            farthest,
            work,
            remember_after,
        }
    }

    /// The next places from `from` on where a match could start, going by the pattern's plain text.
    fn candidates(&self, from: usize) -> Option<Range<usize>> {
        let rest = self.text.get(from..)?;
        let texts =
            self.steps.iter().filter_map(|step| if let Step::Text(text) = step { Some(text) } else { None });
        match (self.steps.first(), texts.max_by_key(|text| text.len())) {
            (Some(Step::Text(first)), _) if !self.ignore_case => {
                find_text(rest, first).map(|found| from + found..from + found + 1)
            }
            (_, Some(longest)) if self.is_single_line && !self.ignore_case => {
                let found = find_text(rest, longest)?;
                let line_start = memchr::memrchr(b'\n', &rest[..found]).map_or(0, |newline| newline + 1);
                Some(from + line_start..from + found + 1)
            }
            _ => Some(from..self.text.len() + 1),
        }
    }

    fn longest_from(&mut self, start: usize) -> Result<Option<Match>, TooCostly> {
        if start > self.farthest || self.tried.len() > MAX_REMEMBERED {
            self.tried = FxHashSet::default();
            self.remember_after = self.work + WORK_BEFORE_REMEMBERING;
        }
        let (mut best, mut at) = (None::<Match>, start);
        loop {
            if self.frames.len() < self.steps.len() {
                self.enter(at)?;
            } else if best.as_ref().is_none_or(|best| at > best.span().end) {
                best = Some(Match(self.frames.iter().map(|frame| frame.start).chain([at]).collect()));
                if self.text.get(at).is_none_or(|&next| self.is_single_line && next == b'\n') {
                    return Ok(best);
                }
            }
            match self.next_end() {
                Some(end) => at = end,
                None => return Ok(best),
            }
        }
    }

    /// The longest untried end of the last step that has one.
    fn next_end(&mut self) -> Option<usize> {
        loop {
            let next_byte = match self.steps.get(self.frames.len()) {
                Some(Step::Text(text)) if !self.ignore_case => text.first(),
                _ => None,
            };
            let end = match &mut self.frames.last_mut()?.ends {
                Ends::Range(ends) => {
                    ends.rfind(|&end| next_byte.is_none() || self.text.get(end) == next_byte)
                }
                Ends::List(ends) => ends.pop(),
            };
            if end.is_some() {
                return end;
            }
            self.frames.pop();
        }
    }

    /// Starts the next step at `at`.
    fn enter(&mut self, at: usize) -> Result<(), TooCostly> {
        self.spend(1 + self.referred.len())?;
        let (index, text) = (self.frames.len(), self.text);
        let context = self.context(index);
        let single = |len: usize, matches: bool| Ends::Range(at + len..at + len + usize::from(matches));
        let ends = match &self.steps[index] {
            Step::Text(expected) if self.ignore_case => {
                let found = text.get(at..at + expected.len());
                single(expected.len(), found.is_some_and(|found| found.eq_ignore_ascii_case(expected)))
            }
            Step::Text(expected) => single(expected.len(), text[at..].starts_with(expected)),
            Step::Again(earlier) => {
                let bound = |step: usize| self.frames.get(step).map_or(at, |frame| frame.start);
                let expected = &text[bound(earlier.start)..bound(earlier.end)];
                self.spend(expected.len() / 64)?;
                single(expected.len(), text[at..].starts_with(expected))
            }
            Step::Node(Node::Assert(assertion)) => single(0, assertion.holds(text, at)),
            Step::Node(Node::Run { set, min, max }) if min == max || *max == UNBOUNDED => {
                Ends::Range(self.run_ends(set, *min, *max, at, context)?)
            }
            Step::Node(node) => {
                let mut ends = self.advance(std::slice::from_ref(node), vec![at])?;
                self.farthest = self.farthest.max(ends.last().copied().unwrap_or(0));
                if self.work > self.remember_after {
                    ends.retain(|&end| self.is_new(context, end));
                }
                Ends::List(ends)
            }
        };
        self.frames.push(Frame { start: at, context, ends });
        Ok(())
    }

    fn context(&self, index: usize) -> usize {
        let pending = || self.referred.iter().filter(|(steps, user)| (steps.start..*user).contains(&index));
        if pending().next().is_none() {
            0
        } else if pending().any(|(steps, _)| steps.start == index || steps.end == index) {
            // The work done so far is a number that no other attempt has.
            self.work
        } else {
            self.frames[index - 1].context
        }
    }

    fn is_new(&mut self, context: usize, end: usize) -> bool {
        self.tried.len() > MAX_REMEMBERED || self.tried.insert((self.frames.len(), context, end))
    }

    fn run_ends(
        &mut self,
        set: &ByteSet,
        min: usize,
        max: usize,
        at: usize,
        context: usize,
    ) -> Result<Range<usize>, TooCostly> {
        let (first, text) = (at + min, self.text);
        if !text.get(at..first).is_some_and(|bytes| bytes.iter().all(|&byte| set.contains(byte))) {
            return Ok(0..0);
        }
        let mut past = first + 1;
        if max == UNBOUNDED && (self.work <= self.remember_after || context == self.work) {
            past += set.run_len(&text[first..]);
        } else if max == UNBOUNDED {
            // Whoever tried one end of this run tried all the longer ones.
            past = first;
            while (past == first || text.get(past - 1).is_some_and(|&byte| set.contains(byte)))
                && self.is_new(context, past)
            {
                past += 1;
            }
        }
        self.farthest = self.farthest.max(past - usize::from(past > 0));
        self.spend(past - at)?;
        Ok(first..past)
    }

    /// Every place where `nodes` can end if they start at one of `places`. Both lists are sorted.
    fn advance(&mut self, nodes: &[Node], mut places: Vec<usize>) -> Result<Vec<usize>, TooCostly> {
        for node in nodes {
            if places.is_empty() {
                break;
            }
            self.spend(4 + places.len())?;
            match node {
                Node::Assert(assertion) => places.retain(|&at| assertion.holds(self.text, at)),
                Node::Run { set, min, max } => places = self.advance_run(set, *min, *max, &places)?,
                Node::Either(branches) => {
                    let starts = std::mem::take(&mut places);
                    for branch in branches {
                        places.extend(self.advance(branch, starts.clone())?);
                    }
                    places.sort_unstable();
                    places.dedup();
                }
                Node::Repeat { body, min, max } => places = self.advance_repeat(body, *min, *max, places)?,
                Node::Again(_) => unreachable!("a back-reference is a step of its own"),
            }
        }
        Ok(places)
    }

    fn advance_run(
        &mut self,
        set: &ByteSet,
        min: usize,
        max: usize,
        starts: &[usize],
    ) -> Result<Vec<usize>, TooCostly> {
        let (mut ends, mut reach) = (Vec::new(), 0);
        for &start in starts {
            let scanned = reach.max(start);
            let limit = self.text.len().min(start.saturating_add(max));
            reach = scanned + set.run_len(&self.text[scanned..limit]);
            self.spend(reach - scanned)?;
            ends.extend(ends.last().map_or(0, |last| last + 1).max(start + min)..=reach);
        }
        Ok(ends)
    }

    fn advance_repeat(
        &mut self,
        body: &[Node],
        min: usize,
        max: usize,
        mut places: Vec<usize>,
    ) -> Result<Vec<usize>, TooCostly> {
        for _ in 0..min {
            places = self.advance(body, places)?;
            self.spend(1)?;
        }
        let mut reached = BTreeSet::from_iter(places.iter().copied());
        for _ in min..max {
            places = self.advance(body, places)?;
            places.retain(|&place| reached.insert(place));
            if places.is_empty() {
                break;
            }
        }
        Ok(reached.into_iter().collect())
    }

    fn spend(&mut self, work: usize) -> Result<(), TooCostly> {
        self.work += work;
        if self.work > BUDGET + BUDGET_PER_BYTE * self.text.len() { Err(TooCostly) } else { Ok(()) }
    }
}
