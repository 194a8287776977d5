//! Makes the kind of texture that reflection asks for out of an image.

use shaderc_core::reflect::{SampleType, Texture, ViewDimension};
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{TextureDimension, TextureUsages, TextureViewDimension};

use super::draw::{FULL_SCREEN, attachment, pipeline_descriptor};
use super::texels::Format;
use super::{Gpu, Image};

pub(super) fn view_dimension(texture: &Texture) -> TextureViewDimension {
    match texture.dimension {
        ViewDimension::D2 => TextureViewDimension::D2,
        ViewDimension::D2Array => TextureViewDimension::D2Array,
        ViewDimension::D3 => TextureViewDimension::D3,
        ViewDimension::Cube => TextureViewDimension::Cube,
        ViewDimension::CubeArray => TextureViewDimension::CubeArray,
    }
}

/// Describes a 2D texture of one level and one sample.
pub(super) fn descriptor(size: [u32; 3], format: Format, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    let [width, height, depth_or_array_layers] = size;
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: format.wgpu,
        usage,
        view_formats: &[],
    }
}

pub(super) fn upload(gpu: &Gpu, texture: &Texture, image: &Image) -> wgpu::TextureView {
    let usage = match texture.storage.map(|image| image.access) {
        None => TextureUsages::TEXTURE_BINDING,
        Some(_) => TextureUsages::STORAGE_BINDING,
    };
    let format = Format::of(texture);
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: image.levels,
        dimension: view_dimension(texture).compatible_texture_dimension(),
        ..descriptor(image.size, format, usage | TextureUsages::COPY_SRC)
    };
    let bytes: Vec<u8> = places(&descriptor).into_iter().flat_map(|it| format.encode((image.texel)(it))).collect();
    let filled = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, TextureDataOrder::MipMajor, &bytes);
    if texture.multisampled {
        return layers_to_samples(gpu, texture, &filled);
    }
    filled.create_view(&wgpu::TextureViewDescriptor { dimension: Some(view_dimension(texture)), ..Default::default() })
}

/// The x, y, z and level of every texel, in the order of their bytes.
fn places(descriptor: &wgpu::TextureDescriptor<'_>) -> Vec<[f64; 4]> {
    let mut places = Vec::new();
    for level in 0..descriptor.mip_level_count {
        let size = descriptor.size.mip_level_size(level, descriptor.dimension);
        for z in 0..size.depth_or_array_layers {
            for y in 0..size.height {
                places.extend((0..size.width).map(|x| [x, y, z, level].map(f64::from)));
            }
        }
    }
    places
}

/// Draws each layer into the sample of the same number, since nothing can be copied into a multisampled texture.
fn layers_to_samples(gpu: &Gpu, texture: &Texture, layers: &wgpu::Texture) -> wgpu::TextureView {
    let (format, count) = (Format::of(texture), layers.depth_or_array_layers());
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
    let descriptor = descriptor([layers.width(), layers.height(), 1], format, usage);
    let samples = gpu.device.create_texture(&wgpu::TextureDescriptor { sample_count: count, ..descriptor });
    let view = samples.create_view(&Default::default());

    let module = gpu.module(&copying_shader(texture.sample_type));
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        multisample: wgpu::MultisampleState { count, ..Default::default() },
        ..pipeline_descriptor((&module, "full_screen"), (&module, "copy"), &[Some(format.wgpu.into())])
    });
    let resource = wgpu::BindingResource::TextureView(&layers.create_view(&Default::default()));
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
    });

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let color_attachments = &[Some(attachment(&view))];
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    view
}

fn copying_shader(samples: SampleType) -> String {
    let scalar = match samples {
        SampleType::Float | SampleType::Depth => "f32",
        SampleType::Sint => "i32",
        SampleType::Uint => "u32",
    };
    format!(
        "{FULL_SCREEN}
        @group(0) @binding(0) var layers: texture_2d_array<{scalar}>;
        @fragment
        fn copy(@builtin(position) at: vec4f, @builtin(sample_index) layer: u32) -> @location(0) vec4<{scalar}> {{
            return textureLoad(layers, vec2i(at.xy), layer, 0);
        }}"
    )
}
