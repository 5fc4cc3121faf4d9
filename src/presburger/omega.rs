//! The Omega test: solve the equalities, then eliminate one variable at a time.
//!
//! Every function here answers `None` on overflow or when the budget is spent. All rows of a
//! system have one length.

use num_integer::Integer;
use smallvec::{SmallVec, smallvec};

use super::{Row, System};

pub(super) fn has_point(mut system: System, budget: &mut usize) -> Option<bool> {
    loop {
        while let Some(equality) = system.equalities.pop() {
            if !substitute(&mut system, equality)? {
                return Some(false);
            }
        }
        let mut signs = system.inequalities.iter().map(|row| Signs::of(row)).collect();
        drop_one_sided(&mut system.inequalities, &mut signs);
        if !tighten(&mut system, &mut signs)? {
            return Some(false);
        }
        if !system.equalities.is_empty() {
            continue;
        }
        let Some((column, exact)) = easiest_column(&system.inequalities) else { return Some(true) };
        if !exact {
            return has_point_in_shadows(&system, column, budget);
        }
        system = shadow(system.inequalities, column, false, budget)?;
    }
}

/// Removes one variable by means of `equality`. False if that has no integer solution.
fn substitute(system: &mut System, mut equality: Row) -> Option<bool> {
    loop {
        let used = (1..equality.len()).filter(|&column| equality[column] != 0);
        let Some(pivot) = used.min_by_key(|&column| equality[column].unsigned_abs()) else {
            return Some(equality[0] == 0);
        };
        // A unimodular change of variables: one step of Euclid's algorithm on the coefficients.
        let divisor = equality[pivot];
        for column in (0..equality.len()).filter(|&column| column != pivot) {
            let quotient = if equality[column] == 0 { 0 } else { equality[column].checked_div(divisor)? };
            if quotient != 0 {
                for row in system.rows_mut().chain([&mut equality]).filter(|row| row[pivot] != 0) {
                    row[column] = row[column].checked_sub(row[pivot].checked_mul(quotient)?)?;
                }
            }
        }
        if equality[1..].iter().filter(|&&coefficient| coefficient != 0).count() == 1 {
            system.rows_mut().for_each(|row| row[pivot] = 0);
            return Some(equality[0] == 0);
        }
    }
}

/// A bit for each of a row's first variables, by the sign of its coefficient. Most questions about
/// rows are settled by these alone.
#[derive(Clone, Copy, Default, PartialEq)]
struct Signs {
    up: u64,
    down: u64,
}

type SignsOfRows = SmallVec<[Signs; 32]>;

impl Signs {
    fn of(row: &[i128]) -> Self {
        let entries = row[1..].iter().take(u64::BITS as usize).rev();
        entries.fold(Self::default(), |Self { up, down }, &entry| Self {
            up: up << 1 | u64::from(entry > 0),
            down: down << 1 | u64::from(entry < 0),
        })
    }

    fn negated(self) -> Self {
        Self { up: self.down, down: self.up }
    }
}

/// A variable that is bounded on one side only can always meet the constraints on it.
fn drop_one_sided(rows: &mut Vec<Row>, signs: &mut SignsOfRows) {
    loop {
        let (up, down) = signs.iter().fold((0, 0), |(up, down), own| (up | own.up, down | own.down));
        if up == down {
            return;
        }
        for index in (0..rows.len()).rev() {
            if (signs[index].up | signs[index].down) & (up ^ down) != 0 {
                rows.swap_remove(index);
                signs.swap_remove(index);
            }
        }
    }
}

/// Divides each inequality by its common factor, keeps the strongest of parallel ones, and turns
/// a pair that meets into an equality. False on a contradiction.
fn tighten(system: &mut System, signs: &mut SignsOfRows) -> Option<bool> {
    let mut index = 0;
    while let Some((kept, [row, ..])) = system.inequalities.split_at_mut_checked(index) {
        let row = &mut row[..];
        if row.contains(&i128::MIN) {
            return None;
        }
        let factor = common_factor(&row[1..]);
        match factor {
            0 if row[0] < 0 => return Some(false),
            0 | 1 => {}
            _ => row.iter_mut().for_each(|entry| *entry = entry.div_euclid(factor)),
        }
        let own = signs[index];
        let is_opposite = |&other: &usize| {
            signs[other] == own.negated() && kept[other][1..].iter().zip(&row[1..]).all(|(a, b)| *a == -b)
        };
        if let Some(opposite) = (0..index).find(is_opposite) {
            match kept[opposite][0].checked_add(row[0])? {
                ..0 => return Some(false),
                0 => system.equalities.push(Row::from_slice(row)),
                _ => {}
            }
        }
        let parallel = (0..index).find(|&other| signs[other] == own && kept[other][1..] == row[1..]);
        if let Some(parallel) = parallel {
            kept[parallel][0] = kept[parallel][0].min(row[0]);
        }
        if factor == 0 || parallel.is_some() {
            system.inequalities.swap_remove(index);
            signs.swap_remove(index);
        } else {
            index += 1;
        }
    }
    Some(true)
}

fn common_factor(coefficients: &[i128]) -> i128 {
    if coefficients.iter().any(|coefficient| coefficient.abs() == 1) {
        return 1;
    }
    coefficients.iter().fold(0, |factor, coefficient| factor.gcd(coefficient))
}

/// The variable whose elimination adds the fewest rows, and whether it loses nothing.
fn easiest_column(rows: &[Row]) -> Option<(usize, bool)> {
    // For each column and side: how many bounds it has, and whether any has a factor beyond one.
    let mut sides: SmallVec<[[(usize, bool); 2]; 16]> = smallvec![[(0, false); 2]; rows.first()?.len()];
    for row in rows {
        for (&entry, sides) in row.iter().zip(&mut sides).skip(1).filter(|pair| *pair.0 != 0) {
            let (count, is_steep) = &mut sides[usize::from(entry < 0)];
            *count += 1;
            *is_steep |= entry.unsigned_abs() > 1;
        }
    }
    let costs = sides.iter().enumerate().filter_map(|(column, [lower, upper])| {
        (lower.0 + upper.0 > 0).then_some((lower.1 && upper.1, lower.0 * upper.0, column))
    });
    costs.min().map(|(inexact, _, column)| (column, !inexact))
}

/// Fourier-Motzkin elimination. The `dark` shadow holds only points that surely have an integer
/// above them; the other holds all that may.
fn shadow(mut inequalities: Vec<Row>, column: usize, dark: bool, budget: &mut usize) -> Option<System> {
    let bounds: Vec<Row> = inequalities.extract_if(.., |row| row[column] != 0).collect();
    for lower in bounds.iter().filter(|row| row[column] > 0) {
        for upper in bounds.iter().filter(|row| row[column] < 0) {
            *budget = budget.checked_sub(1)?;
            let (a, b) = (lower[column], -upper[column]);
            let mut row = Row::from_slice(lower);
            for (low, &up) in row.iter_mut().zip(upper).filter(|(low, up)| **low != 0 || **up != 0) {
                *low = low.checked_mul(b)?.checked_add(up.checked_mul(a)?)?;
            }
            if dark {
                row[0] = row[0].checked_sub((a - 1).checked_mul(b - 1)?)?;
            }
            inequalities.push(row);
        }
    }
    Some(System { equalities: Vec::new(), inequalities })
}

fn has_point_in_shadows(system: &System, column: usize, budget: &mut usize) -> Option<bool> {
    let rows = &system.inequalities;
    if !has_point(shadow(rows.clone(), column, false, budget)?, budget)? {
        return Some(false);
    }
    if has_point(shadow(rows.clone(), column, true, budget)?, budget)? {
        return Some(true);
    }
    // A point outside the dark shadow lies close to one of the lower bounds.
    let steepest = rows.iter().map(|row| -row[column]).max()?;
    for lower in rows.iter().filter(|row| row[column] > 0) {
        let reach = (lower[column].checked_mul(steepest)? - lower[column] - steepest).div_euclid(steepest);
        for distance in 0..=reach {
            *budget = budget.checked_sub(rows.len())?;
            let mut plane = lower.clone();
            plane[0] = plane[0].checked_sub(distance)?;
            if has_point(System { equalities: vec![plane], inequalities: rows.clone() }, budget)? {
                return Some(true);
            }
        }
    }
    Some(false)
}
