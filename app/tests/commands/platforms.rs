//! Choosing an adapter, the baseline limits, and shell completions.

use serde_json::Value;

use crate::support::{Folder, shader};

fn adapters(folder: &Folder, options: &str) -> Vec<Value> {
    let listed = folder.run(&format!("adapters --json {options}")).succeeds().stdout;
    listed.lines().map(|line| serde_json::from_str(line).expect("a line of JSON")).collect()
}

#[test]
fn an_adapter_is_listed_and_can_be_chosen_by_its_number_or_name() {
    let folder = Folder::with(&[("a.frag", &shader("", "0.25"))]);
    let listed = adapters(&folder, "");
    let chosen = listed.iter().find(|adapter| adapter["chosen"] == true).unwrap();
    let [name, backend] = ["name", "backend"].map(|key| chosen[key].as_str().unwrap());
    assert!(folder.run("adapters").succeeds().stdout.contains(&format!("{name} on {backend} (chosen)")));

    let word = name.split(' ').next().unwrap().to_uppercase();
    for options in [format!("--adapter {}", chosen["number"]), format!("--adapter {word} --backend {backend}")] {
        folder.render(&format!("a.frag {options}")).has(0, 0, &[0.25]);
    }
    folder.run("render a.frag -o a.png --adapter abacus").fails(&["no graphics adapter `abacus`", name]);
    let foreign = if cfg!(target_os = "macos") { "dx12" } else { "metal" };
    folder.run(&format!("render a.frag -o a.png --backend {foreign}")).fails(&["no usable graphics adapter"]);
}

#[test]
fn the_baseline_is_what_webgpu_promises() {
    let folder = Folder::with(&[("a.frag", &shader("", "1"))]);
    let adapter = &adapters(&folder, "--baseline")[0];
    assert!(adapter["features"] == Value::Array(Vec::new()) && adapter["limits"]["max_texture_dimension_2d"] == 8192);
    folder.run("render a.frag --timings --baseline --size 8193x1").fails(&["8192"]);
}

#[test]
fn the_gallery_draws_the_same_on_the_baseline() {
    let folder = Folder::with(&[]);
    let gallery = crate::in_repository("shaders");
    // Together these sketches use feedback in floats, blending, compute, storage images, meshes with depth, and mipmaps.
    for name in ["coral", "silk", "knot", "lamps", "marbles"] {
        let [full, least] = [None, Some("--baseline")].map(|option| {
            let mut command = folder.command("render --size 48x27 --frames 2 --time 3 -o out.png");
            crate::support::Outcome::of(command.arg(gallery.join(name)).args(option)).succeeds();
            image::open(folder.path("out.png")).unwrap().into_rgba8().into_raw()
        });
        let different = full.iter().zip(&least).filter(|(full, least)| full.abs_diff(**least) > 3).count();
        assert!(different * 100 < full.len(), "{name}: {different} of {} differ", full.len());
    }
}

#[test]
fn completions_and_the_version_are_printed() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = folder.run(&format!("completions {shell}")).succeeds().stdout;
        assert!(["render", "loop-budget", "baseline"].iter().all(|word| script.contains(word)), "{shell}");
    }
    assert_eq!(folder.run("--version").succeeds().stdout.trim(), concat!("shadepad ", env!("CARGO_PKG_VERSION")));
}
