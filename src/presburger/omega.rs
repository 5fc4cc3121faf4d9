//! The Omega test: solve the equalities, then eliminate one variable at a time.
//!
//! Every function here answers `None` on overflow or when the budget is spent.

use super::System;
use super::row::{Columns, Row, each_of};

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
        let Some(pivot) = each_of(equality.used()).min_by_key(|&column| equality.coefficient(column).abs())
        else {
            return Some(equality.constant == 0);
        };
        let divisor = equality.coefficient(pivot);
        let is_solvable = divisor.abs() == equality.content();
        if is_solvable && equality.constant.checked_rem(divisor)? != 0 {
            return Some(false);
        }
        // Until it can be solved for the pivot, a unimodular change of variables makes one step of
        // Euclid's algorithm on its coefficients.
        let quotient = equality.quotient(divisor, if is_solvable { Columns::MAX } else { !(1 << pivot) })?;
        let rows = system.equalities.iter_mut().chain(&mut system.inequalities);
        for row in
            rows.chain((!is_solvable).then_some(&mut equality)).filter(|row| row.used() >> pivot & 1 != 0)
        {
            *row = row.combined(1, &quotient, -row.coefficient(pivot))?;
        }
        if is_solvable {
            return Some(true);
        }
    }
}

/// A variable that is bounded on one side only can always meet the constraints on it.
fn drop_one_sided(rows: &mut Vec<Row>) {
    loop {
        let (up, down) = rows.iter().fold((0, 0), |(up, down), row| (up | row.up, down | row.down));
        if up == down {
            return;
        }
        rows.retain(|row| row.used() & (up ^ down) == 0);
    }
}

/// Divides each inequality by its common factor, keeps the strongest of parallel ones, and turns
/// a pair that meets into an equality. False on a contradiction.
fn tighten(system: &mut System) -> Option<bool> {
    let mut index = 0;
    while let Some((kept, [row, ..])) = system.inequalities.split_at_mut_checked(index) {
        let content = row.content();
        match content {
            0 if row.constant < 0 => return Some(false),
            0 | 1 => {}
            _ => *row = row.quotient(content, Columns::MAX)?,
        }
        let mut is_needless = content == 0;
        for other in kept.iter_mut().filter(|other| other.used() == row.used()) {
            if other.is_parallel_to(row) {
                (other.constant, is_needless) = (other.constant.min(row.constant), true);
            } else if other.is_opposite_to(row) {
                match other.constant.checked_add(row.constant)? {
                    ..0 => return Some(false),
                    0 => system.equalities.push(row.clone()),
                    _ => {}
                }
            }
        }
        if is_needless {
            system.inequalities.swap_remove(index);
        } else {
            index += 1;
        }
    }
    Some(true)
}

/// The variable whose elimination adds the fewest rows, and whether it loses nothing.
fn easiest_column(rows: &[Row]) -> Option<(usize, bool)> {
    let (mut bounds, mut used, mut steep_up, mut steep_down) = ([[0u32; 2]; Columns::BITS as usize], 0, 0, 0);
    for row in rows {
        each_of(row.used()).for_each(|column| bounds[column][(row.up >> column & 1) as usize] += 1);
        (used, steep_up, steep_down) =
            (used | row.used(), steep_up | row.steep & row.up, steep_down | row.steep & row.down);
    }
    let exact = used & !(steep_up & steep_down);
    let pairs = |&column: &usize| bounds[column][0] * bounds[column][1];
    each_of(if exact == 0 { used } else { exact }).min_by_key(pairs).map(|column| (column, exact != 0))
}

/// Fourier-Motzkin elimination. The `dark` shadow holds only points that surely have an integer
/// above them; the other holds all that may.
fn shadow(mut inequalities: Vec<Row>, column: usize, dark: bool, budget: &mut usize) -> Option<System> {
    let bounds: Vec<Row> = inequalities.extract_if(.., |row| row.used() >> column & 1 != 0).collect();
    for lower in bounds.iter().filter(|row| row.up >> column & 1 != 0) {
        for upper in bounds.iter().filter(|row| row.down >> column & 1 != 0) {
            *budget = budget.checked_sub(1)?;
            let (a, b) = (lower.coefficient(column), -upper.coefficient(column));
            let mut row = lower.combined(b, upper, a)?;
            if dark {
                row.constant = row.constant.checked_sub((a - 1) * (b - 1))?;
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
    let steepest = rows.iter().map(|row| -row.coefficient(column)).max()?;
    for lower in rows.iter().filter(|row| row.coefficient(column) > 0) {
        let slope = lower.coefficient(column);
        for distance in 0..=(slope * steepest - slope - steepest).div_euclid(steepest) {
            *budget = budget.checked_sub(rows.len())?;
            let mut plane = lower.clone();
            plane.constant = plane.constant.checked_sub(distance)?;
            if has_point(System { equalities: vec![plane], inequalities: rows.clone() }, budget)? {
                return Some(true);
            }
        }
    }
    Some(false)
}
