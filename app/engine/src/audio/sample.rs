//! One frame of stereo audio, and resampling.

/// The left and the right sample, from -1 to 1.
pub type Frame = [f32; 2];

/// The value between frames, by a Catmull-Rom spline.
pub(super) fn interpolate(position: f64, frame: impl Fn(i64) -> Frame) -> Frame {
    // A position that is off a whole frame only by rounding gives that frame exactly.
    let whole = (position + 1e-4).floor();
    let (index, t) = (whole.clamp(-4.0, 1e15) as i64, (position - whole) as f32);
    if t.abs() < 1e-4 {
        return frame(index);
    }
    let [a, b, c, d] = [-1, 0, 1, 2].map(|offset| frame(index + offset));
    [0, 1].map(|side| {
        let (a, b, c, d) = (a[side], b[side], c[side], d[side]);
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
    })
}
