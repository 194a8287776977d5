fn main() -> std::process::ExitCode {
    shadepad::run()
}
