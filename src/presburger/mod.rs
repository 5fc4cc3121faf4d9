//! Sets of integer points bounded by linear constraints. Knows nothing of the IR.

mod omega;
mod row;

pub use row::Row;

/// Only `Empty` proves anything about a program; the other two differ in what a refusal can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emptiness {
    Empty,
    NonEmpty,
    /// The arithmetic overflowed, or the work budget ran out.
    Unknown,
}

/// A conjunction of constraints over integer variables.
#[derive(Clone, Debug, Default)]
pub struct System {
    /// Each is zero.
    pub equalities: Vec<Row>,
    /// Each is at least zero.
    pub inequalities: Vec<Row>,
}

/// How many rows one question may derive.
const WORK_BUDGET: usize = 4000;

impl System {
    /// Decides by Pugh's Omega test whether any integer point meets every constraint.
    pub fn emptiness(self) -> Emptiness {
        let mut budget = WORK_BUDGET;
        match omega::has_point(self, &mut budget) {
            Some(true) => Emptiness::NonEmpty,
            Some(false) => Emptiness::Empty,
            None => Emptiness::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const REACH: i128 = 4;

    fn system(equalities: &[Vec<i128>], inequalities: &[Vec<i128>]) -> System {
        let rows = |rows: &[Vec<i128>]| {
            rows.iter().map(|row| Row::new(row[0], row[1..].iter().copied().enumerate()).unwrap()).collect()
        };
        System { equalities: rows(equalities), inequalities: rows(inequalities) }
    }

    fn by_brute_force(equalities: &[Vec<i128>], inequalities: &[Vec<i128>]) -> Emptiness {
        let side = || -REACH..=REACH;
        let mut points = side().flat_map(|x| side().flat_map(move |y| side().map(move |z| [1, x, y, z])));
        let at = |row: &[i128], point: [i128; 4]| row.iter().zip(point).map(|(a, b)| a * b).sum::<i128>();
        let found = points.any(|point| {
            equalities.iter().all(|row| at(row, point) == 0)
                && inequalities.iter().all(|row| at(row, point) >= 0)
        });
        if found { Emptiness::NonEmpty } else { Emptiness::Empty }
    }

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn agrees_with_brute_force(
            equalities in vec(vec(-7..=7i128, 4), 0..2),
            mut inequalities in vec(vec(-7..=7i128, 4), 0..5),
        ) {
            for (column, sign) in (1..4).flat_map(|column| [(column, 1), (column, -1)]) {
                let mut wall = vec![REACH, 0, 0, 0];
                wall[column] = sign;
                inequalities.push(wall);
            }
            let expected = by_brute_force(&equalities, &inequalities);
            prop_assert_eq!(system(&equalities, &inequalities).emptiness(), expected);
        }
    }

    #[test]
    fn a_sliver_between_lattice_points_is_empty() {
        // 1 <= 3x - 3y + z <= 2 with z = 0 has rational points only.
        let sliver = [vec![-1, 3, -3, 1], vec![2, -3, 3, -1]];
        assert_eq!(system(&[vec![0, 0, 0, 1]], &sliver).emptiness(), Emptiness::Empty);
        assert_eq!(system(&[], &sliver).emptiness(), Emptiness::NonEmpty);
    }

    #[test]
    fn a_row_refuses_what_it_cannot_hold() {
        assert!(Row::new(i128::MAX, [(63, i64::MAX.into())]).is_some());
        assert!(Row::new(0, [(64, 1)]).is_none());
        assert!(Row::new(0, [(0, 1 << 63)]).is_none());
    }

    #[test]
    fn overflow_is_unknown() {
        let huge = i128::from(i64::MAX / 2);
        let rows = [vec![1, huge, 1 - huge], vec![1, 3 - huge, huge - 8], vec![0, 5, 7], vec![9, -7, -5]];
        assert_eq!(system(&[], &rows).emptiness(), Emptiness::Unknown);
    }
}
