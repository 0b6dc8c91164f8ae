fn main() -> std::process::ExitCode {
    lifescope::main()
}
