//! Compiles OpenCL C for a machine, and runs it there.

use std::fmt;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};

use crate::case::BUFFERS;

pub struct Machine {
    pub name: &'static str,
    flags: &'static [&'static str],
    /// What goes before a program's name to run it.
    launcher: &'static [&'static str],
}

const MACHINES: &[Machine] = &[
    Machine { name: "x86-64", flags: &["--target=x86_64-linux-gnu"], launcher: &["env"] },
    Machine { name: "haswell", flags: &["--target=x86_64-linux-gnu", "-march=haswell"], launcher: &["env"] },
    Machine {
        name: "avx512",
        flags: &["--target=x86_64-linux-gnu", "-march=x86-64-v4", "-mprefer-vector-width=512"],
        launcher: &["env"],
    },
    Machine {
        name: "aarch64",
        flags: &["--target=aarch64-linux-gnu", "-Xclang", "-cl-ext=+all"],
        launcher: &["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
    },
];

const CROSS_MACHINES: &[Machine] = &[
    // Debian's baseline, with neither NEON nor a fused multiply-add.
    Machine {
        name: "armv7",
        flags: &[
            "--target=arm-linux-gnueabihf",
            "-march=armv7-a",
            "-mfpu=vfpv3-d16",
            "-Xclang",
            "-cl-ext=+all",
        ],
        launcher: &["qemu-arm", "-L", "/usr/arm-linux-gnueabihf"],
    },
    Machine {
        name: "cortex-a15",
        flags: &["--target=arm-linux-gnueabihf", "-mcpu=cortex-a15", "-Xclang", "-cl-ext=+all"],
        launcher: &["qemu-arm", "-L", "/usr/arm-linux-gnueabihf"],
    },
    Machine {
        name: "riscv64",
        flags: &["--target=riscv64-linux-gnu", "-Xclang", "-cl-ext=+all"],
        launcher: &["qemu-riscv64", "-L", "/usr/riscv64-linux-gnu"],
    },
    Machine {
        name: "power8",
        flags: &["--target=powerpc64le-linux-gnu", "-Xclang", "-cl-ext=+all"],
        launcher: &["qemu-ppc64le", "-L", "/usr/powerpc64le-linux-gnu"],
    },
    Machine {
        name: "power9",
        flags: &["--target=powerpc64le-linux-gnu", "-mcpu=pwr9", "-Xclang", "-cl-ext=+all"],
        launcher: &["qemu-ppc64le", "-cpu", "power9", "-L", "/usr/powerpc64le-linux-gnu"],
    },
];

impl Machine {
    /// Those that this computer can run.
    pub fn available(cross: bool) -> impl Iterator<Item = &'static Self> {
        let machines = if cross { CROSS_MACHINES } else { MACHINES };
        machines.iter().filter(|machine| match machine.name {
            "haswell" => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
            "avx512" => is_x86_feature_detected!("avx512vl"),
            _ => true,
        })
    }

    /// NEON on 32-bit Arm takes a subnormal `float` for zero, as OpenCL lets a device do.
    pub fn flushes_subnormals(&self) -> bool {
        self.name == "cortex-a15"
    }

    /// QEMU 7.2's `xststdcsp` puts a subnormal `float` in the class of zeros too, so no code can be right about
    /// one there. POWER8 has no such instruction, and runs those operands.
    pub fn emulates_subnormals_wrongly(&self) -> bool {
        self.name == "power9"
    }

    fn clang(&self) -> Command {
        let mut clang = Command::new("clang");
        // conda-forge's clang would otherwise look for the C library in a folder of its own.
        clang.arg("--sysroot=/").args(self.flags);
        clang
    }

    pub fn build_driver(&self, folder: &Path) -> Result<()> {
        let source = folder.join("driver.c");
        std::fs::write(&source, include_str!("../driver.c"))?;
        succeed(self.clang().arg(source).arg("-o").arg(folder.join(self.name)))
    }
}

#[derive(Clone, Copy)]
pub struct Configuration {
    pub machine: &'static Machine,
    pub level: &'static str,
}

impl Configuration {
    /// Builds a shared library, which may need nothing but libm and the compiler's support library.
    pub fn compile(self, plugin: &Path, source: &Path, flags: &[&str]) -> Result<PathBuf> {
        let library = source.with_extension(format!("{}{}.so", self.machine.name, self.level));
        let mut clang = self.machine.clang();
        clang.args([self.level, "-cl-std=CL1.2", "-Wno-psabi", "-fPIC"]).args(flags);
        clang.arg(format!("-fpass-plugin={}", plugin.display())).arg(source).arg("-o").arg(&library);
        // No start files, because with relaxed math they would turn subnormal numbers off.
        succeed(clang.args(["-shared", "-nostartfiles", "-Wl,--no-undefined", "-lm"]))?;
        Ok(library)
    }

    pub fn start(self, drivers: &Path, library: &Path) -> Result<Driver> {
        let launcher = self.machine.launcher;
        let mut command = Command::new(launcher[0]);
        command.args(&launcher[1..]).arg(drivers.join(self.machine.name)).arg(library);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        Ok(Driver(child.with_context(|| format!("cannot run {}", launcher[0]))?))
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.machine.name, self.level)
    }
}

fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let start: Vec<_> = errors.lines().take(12).collect();
    ensure!(output.status.success(), "{command:?} failed:\n{}", start.join("\n"));
    Ok(())
}

/// A running `driver.c`.
pub struct Driver(Child);

impl Driver {
    /// Calls a case's function, which updates `buffers`.
    pub fn call(&mut self, function: usize, samples: usize, buffers: &mut [Vec<u8>]) -> Result<()> {
        let sizes = (0..BUFFERS).map(|index| buffers.get(index).map_or(0, Vec::len));
        let header: Vec<_> =
            [function, samples].into_iter().chain(sizes).flat_map(usize::to_le_bytes).collect();
        let requests = self.0.stdin.as_mut().context("the driver has ended")?;
        let replies = self.0.stdout.as_mut().context("the driver has ended")?;
        let sent = requests.write_all(&[header, buffers.concat()].concat());
        let received =
            sent.and_then(|()| buffers.iter_mut().try_for_each(|buffer| replies.read_exact(buffer)));
        received.or_else(|_| Err(anyhow!("the driver ended with {}", self.0.wait()?)))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // Waiting closes its input first, which ends it.
        _ = self.0.wait();
    }
}
