//! The Omega test: solve the equalities, then eliminate one variable at a time.
//!
//! Every function here answers `None` on overflow or when the budget is spent. All rows of a
//! system have one length.

use num_integer::Integer;
use smallvec::SmallVec;

use super::{Row, System};

pub(super) fn has_point(mut system: System, budget: &mut usize) -> Option<bool> {
    loop {
        while let Some(equality) = system.equalities.pop() {
            if !substitute(&mut system, equality)? {
                return Some(false);
            }
        }
        drop_one_sided(&mut system.inequalities);
        if !tighten(&mut system)? {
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

/// A variable that is bounded on one side only can always meet the constraints on it.
fn drop_one_sided(rows: &mut Vec<Row>) {
    loop {
        let signs = |row: &Row| {
            let bits = row.iter().take(u64::BITS as usize).enumerate().skip(1);
            bits.fold([0u64; 2], |[up, down], (column, &entry)| {
                [up | u64::from(entry > 0) << column, down | u64::from(entry < 0) << column]
            })
        };
        let signs: SmallVec<[[u64; 2]; 32]> = rows.iter().map(signs).collect();
        let [up, down] = signs.iter().fold([0; 2], |all, own| [all[0] | own[0], all[1] | own[1]]);
        if up == down {
            return;
        }
        for (index, own) in signs.iter().enumerate().rev() {
            if (own[0] | own[1]) & (up ^ down) != 0 {
                rows.swap_remove(index);
            }
        }
    }
}

/// Divides each inequality by its common factor, keeps the strongest of parallel ones, and turns
/// a pair that meets into an equality. False on a contradiction.
fn tighten(system: &mut System) -> Option<bool> {
    let mut kept: Vec<Row> = Vec::with_capacity(system.inequalities.len());
    for mut row in std::mem::take(&mut system.inequalities) {
        if row.contains(&i128::MIN) {
            return None;
        }
        match common_factor(&row[1..]) {
            0 if row[0] < 0 => return Some(false),
            0 => continue,
            1 => {}
            factor => row.iter_mut().for_each(|entry| *entry = entry.div_euclid(factor)),
        }
        if let Some(opposite) =
            kept.iter().find(|other| other[1..].iter().zip(&row[1..]).all(|(a, b)| *a == -b))
        {
            match opposite[0].checked_add(row[0])? {
                ..0 => return Some(false),
                0 => system.equalities.push(row.clone()),
                _ => {}
            }
        }
        match kept.iter_mut().find(|other| other[1..] == row[1..]) {
            Some(parallel) => parallel[0] = parallel[0].min(row[0]),
            None => kept.push(row),
        }
    }
    system.inequalities = kept;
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
    let costs = (1..rows.first()?.len()).filter_map(|column| {
        let side = |sign: i128| {
            let bounds =
                rows.iter().map(|row| row[column]).filter(|coefficient| coefficient.signum() == sign);
            bounds.fold((0, true), |(count, unit), coefficient| (count + 1, unit && coefficient == sign))
        };
        let ((lowers, unit_lowers), (uppers, unit_uppers)) = (side(1), side(-1));
        (lowers + uppers > 0).then_some((!(unit_lowers || unit_uppers), lowers * uppers, column))
    });
    costs.min().map(|(inexact, _, column): (bool, usize, usize)| (column, !inexact))
}

/// Fourier-Motzkin elimination. The `dark` shadow holds only points that surely have an integer
/// above them; the other holds all that may.
fn shadow(rows: Vec<Row>, column: usize, dark: bool, budget: &mut usize) -> Option<System> {
    let (mut inequalities, bounds): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row[column] == 0);
    for lower in bounds.iter().filter(|row| row[column] > 0) {
        for upper in bounds.iter().filter(|row| row[column] < 0) {
            *budget = budget.checked_sub(1)?;
            let (a, b) = (lower[column], -upper[column]);
            let combine = |(low, up): (&i128, &i128)| low.checked_mul(b)?.checked_add(up.checked_mul(a)?);
            let mut row = lower.iter().zip(upper).map(combine).collect::<Option<Row>>()?;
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
