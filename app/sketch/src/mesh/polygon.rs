//! Splits a face into triangles.

use glam::Vec3;

/// Triangles of a polygon's corners, which face the same way as it does.
pub(super) fn triangulate(polygon: &[Vec3]) -> Vec<[usize; 3]> {
    let fan = Vec::from_iter((2..polygon.len()).map(|corner| [0, corner - 1, corner]));
    let offset = |corner: usize| polygon[corner] - polygon[0];
    let area = |[a, b, c]: [usize; 3]| (offset(b) - offset(a)).cross(offset(c) - offset(a));
    let Some(normal) = fan.iter().copied().map(area).sum::<Vec3>().try_normalize() else { return fan };
    // If none of its triangles is turned over, the fan covers exactly the polygon.
    if fan.iter().all(|&triangle| area(triangle).dot(normal) >= 0.0) {
        return fan;
    }
    let (u, v) = normal.any_orthonormal_pair();
    let flat = (0..polygon.len()).map(offset).flat_map(|point| [point.dot(u), point.dot(v)].map(f64::from));
    let Ok(corners) = earcutr::earcut(&Vec::from_iter(flat), &[], 2) else { return fan };
    let facing = |&[a, b, c]: &[usize; 3]| if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    corners.as_chunks().0.iter().map(facing).collect()
}
