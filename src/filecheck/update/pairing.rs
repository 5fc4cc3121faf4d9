//! Pairs the equal items of two lists, as a diff does, in time linear in their lengths.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// A diff is quadratic at worst, so it sees this many items of each list at a time. A time limit
/// would make the result depend on the machine.
const WINDOW: usize = 1000;

/// The places of the pairs, in rising order.
pub fn paired<T: Hash + Eq>(old: Vec<T>, new: Vec<T>) -> Vec<(usize, usize)> {
    let ([old_places, new_places], [old, new]) = shared(&old, &new);
    let (mut pairs, mut old_start, mut new_start) = (Vec::new(), 0, 0);
    while old_start < old.len() && new_start < new.len() {
        let (old_end, new_end) = (old.len().min(old_start + WINDOW), new.len().min(new_start + WINDOW));
        let changes =
            capture_diff_slices(Algorithm::Myers, &old[old_start..old_end], &new[new_start..new_end]);
        let equal = changes.iter().filter(|change| matches!(change, DiffOp::Equal { .. }));
        let mut found: Vec<_> = equal.flat_map(|change| change.old_range().zip(change.new_range())).collect();
        let is_last = (old_end, new_end) == (old.len(), new.len());
        // Pairs near the end of a window are doubtful, so the next window starts at its middle.
        let middle = found.iter().position(|&(old, new)| !is_last && old.max(new) >= WINDOW / 2);
        found.truncate(middle.map_or(found.len(), |middle| middle + 1));
        pairs.extend(
            found.iter().map(|(old, new)| (old_places[old_start + old], new_places[new_start + new])),
        );
        let (old_done, new_done) = match found.last() {
            Some(&(old, new)) if middle.is_some() => (old + 1, new + 1),
            _ if is_last => break,
            last => last.map_or((WINDOW / 2, WINDOW / 2), |&(old, new)| (old + 1, new + 1)),
        };
        (old_start, new_start) = (old_start + old_done, new_start + new_done);
    }
    pairs
}

/// For each list, the places of the items that the other has too, and a number for each of those.
fn shared<T: Hash + Eq>(old: &[T], new: &[T]) -> ([Vec<usize>; 2], [Vec<usize>; 2]) {
    let in_old: FxHashMap<_, _> = old.iter().zip(0..).collect();
    let in_both: FxHashMap<_, _> = new.iter().filter_map(|item| Some((item, *in_old.get(item)?))).collect();
    let numbered = |list: &[T]| -> (Vec<usize>, Vec<usize>) {
        list.iter().enumerate().filter_map(|(place, item)| Some((place, *in_both.get(item)?))).unzip()
    };
    let ((old_places, old), (new_places, new)) = (numbered(old), numbered(new));
    ([old_places, new_places], [old, new])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_lists_stay_paired_across_an_insertion_and_a_move() {
        let old: Vec<_> = (0..5000).collect();
        let new: Vec<_> =
            (0..2000).chain(10_000..13_000).chain(2010..2400).chain(2000..2010).chain(2400..5000).collect();
        let pairs = paired(old.clone(), new.clone());
        assert!(pairs.iter().all(|&(one, other)| old[one] == new[other]));
        assert_eq!(pairs.len(), 4990);
    }
}
