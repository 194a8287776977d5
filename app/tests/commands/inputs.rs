//! Files that must not be read: those that would never end, and those that a stranger's model names.

use serde_json::json;

use crate::support::{Folder, shader};

#[cfg(unix)]
#[test]
fn a_pipe_a_socket_or_a_device_is_refused_wherever_a_file_is_read() {
    let plain = shader("uniform sampler2D t;", "texture(t, uv)");
    let folder =
        Folder::with(&[("a.frag", &plain), ("b.frag", &plain), ("c.frag", "#include \"p.glsl\"\nvoid main() {}")]);
    folder.write("sketch/a.frag", &plain);
    for (name, call) in [
        ("p.glsl", "check c.frag"),
        ("p.frag", "check p.frag"),
        ("sketch/shadepad.toml", "check sketch"),
        ("b.frag.values.toml", "render b.frag -o a.png"),
        ("p.png", "render a.frag -o a.png --texture t=p.png"),
        ("p.gif", "render a.frag -o a.png --texture t=p.gif"),
        ("p.mp4", "render a.frag -o a.png --texture t=p.mp4"),
        ("p.wav", "render a.frag -o a.png --audio p.wav"),
        ("p.m4a", "render a.frag -o a.png --audio p.m4a"),
        ("p.obj", "render a.frag p.obj -o a.png"),
        ("p.rocket", "render a.frag -o a.png --rocket p.rocket"),
    ] {
        folder.make_pipe(name);
        folder.run(call).fails(&[name, "not a regular file"]);
    }
    let _socket = std::os::unix::net::UnixListener::bind(folder.path("socket.frag")).unwrap();
    std::os::unix::fs::symlink("/dev/null", folder.path("device.frag")).unwrap();
    for name in ["socket.frag", "device.frag"] {
        folder.run(&format!("check {name}")).fails(&[name, "not a regular file"]);
    }
}

#[test]
fn a_gltf_reads_buffers_only_from_within_its_folder() {
    let folder = Folder::with(&[("a.frag", &shader("", "1"))]);
    let triangle = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    folder.write("private.bin", &triangle);
    folder.write("model/data/a b.bin", &triangle);
    let refer_to = |uri: &str| {
        let model = json!({
            "asset": { "version": "2.0" },
            "buffers": [{ "uri": uri, "byteLength": 36 }],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
            "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        });
        folder.write("model/a.gltf", model.to_string());
    };
    refer_to("./data/a%20b.bin");
    folder.render("a.frag model/a.gltf --size 9x9").has(4, 4, &[1.0]);

    let absolute = folder.path("private.bin").display().to_string();
    let outside = ["../private.bin", "..%2Fprivate.bin", "data\\..\\..\\private.bin", &absolute];
    #[cfg(unix)]
    std::os::unix::fs::symlink("../private.bin", folder.path("model/link.bin")).unwrap();
    for uri in outside.into_iter().chain(cfg!(unix).then_some("link.bin")) {
        refer_to(uri);
        folder.run("render a.frag model/a.gltf -o a.png").fails(&["a.gltf", "lies outside its folder"]);
    }
}

#[test]
fn an_objs_material_library_is_never_opened() {
    let model = "mtllib a.mtl\nusemtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3";
    let folder = Folder::with(&[("a.frag", &shader("", "1")), ("a.obj", model)]);
    // Opening this would wait for ever.
    #[cfg(unix)]
    folder.make_pipe("a.mtl");
    folder.render("a.frag a.obj --size 9x9").has(4, 4, &[1.0]);
}
