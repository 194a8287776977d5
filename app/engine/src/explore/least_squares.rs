//! One step of the Levenberg-Marquardt method, from residuals and their finite differences.

use glam::Vec3;

/// The normal equations of a linearised problem.
pub(super) struct NormalEquations {
    /// `JᵀJ`, row by row.
    curvature: Vec<Vec<f64>>,
    /// `-Jᵀr`.
    descent: Vec<f64>,
}

impl NormalEquations {
    /// Each of `columns` has the derivatives of all residuals by one parameter.
    pub(super) fn new(columns: &[Vec<Vec3>], residuals: &[Vec3]) -> Self {
        let dot = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| f64::from(a.dot(*b))).sum::<f64>();
        Self {
            curvature: columns.iter().map(|a| columns.iter().map(|b| dot(a, b)).collect()).collect(),
            descent: columns.iter().map(|column| -dot(column, residuals)).collect(),
        }
    }

    /// The step for a `damping` that is relative to the mean curvature. All parameters are damped alike, so one that has
    /// little effect hardly moves.
    pub(super) fn step(&self, damping: f64) -> Vec<f64> {
        let count = self.descent.len();
        let mean = (0..count).map(|index| self.curvature[index][index]).sum::<f64>() / count as f64;
        let (mut matrix, mut step) = (self.curvature.clone(), self.descent.clone());
        for (index, row) in matrix.iter_mut().enumerate() {
            row[index] += damping * mean + f64::MIN_POSITIVE;
        }
        // The matrix is positive definite, so Gauss-Jordan elimination needs no pivoting.
        for pivot in 0..count {
            let (pivot_row, pivot_step) = (matrix[pivot].clone(), step[pivot]);
            for row in (0..count).filter(|&row| row != pivot) {
                let factor = matrix[row][pivot] / pivot_row[pivot];
                step[row] -= factor * pivot_step;
                for (entry, above) in matrix[row].iter_mut().zip(&pivot_row) {
                    *entry -= factor * above;
                }
            }
        }
        step.iter().enumerate().map(|(index, step)| step / matrix[index][index]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_linear_problem_is_solved_in_one_step_and_an_idle_parameter_stays() {
        let columns = [vec![Vec3::new(1.0, 2.0, 0.0)], vec![Vec3::ZERO], vec![Vec3::new(1.0, 0.0, 3.0)]];
        let residuals = [-(0.5 * columns[0][0] - 2.0 * columns[2][0])];
        let step = NormalEquations::new(&columns, &residuals).step(1e-9);
        assert!(step.iter().zip([0.5, 0.0, -2.0]).all(|(found, right)| (found - right).abs() < 1e-6), "{step:?}");
    }
}
