//! Plays a sketch with hot reload into a texture of this program's own wgpu device, and sets one of its controls.
//!
//! `cargo run --example embed -- sketch.frag tint 1 0.5 0` prints the top left pixel whenever it changes. Edit the
//! sketch meanwhile, and stop with Ctrl+C.

use pollster::block_on;
use shadepad_engine::{Engine, Gpu};
use wgpu::{BufferUsages, TextureUsages};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [path, control, numbers @ ..] = &arguments[..] else { return Err("expected SKETCH CONTROL NUMBER...".into()) };
    let numbers = numbers.iter().map(|number| number.parse()).collect::<Result<Vec<f64>, _>>()?;

    let adapter = block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = block_on(adapter.request_device(&Default::default()))?;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 320, height: 180, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
    });

    let mut engine = Engine::open(Gpu::from_device(adapter, device.clone(), queue.clone()), path)?;
    engine.set(control, &numbers)?;
    let mut printed = String::new();
    loop {
        let mut status = if engine.render(&texture)? { first_pixel(&device, &queue, &texture)? } else { String::new() };
        status.extend(engine.diagnostics().map(|diagnostic| format!("\n{diagnostic}")));
        if status != printed {
            println!("{status}");
            printed = status;
        }
        std::thread::sleep(std::time::Duration::from_millis(16));
    }
}

/// A real program would show the texture, or sample it in its own passes.
fn first_pixel(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<String, Box<dyn std::error::Error>> {
    let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
    let buffer =
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false });
    let mut encoder = device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, wgpu::Extent3d::default());
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(format!("{:?}", &buffer.get_mapped_range(..)?[..]))
}
