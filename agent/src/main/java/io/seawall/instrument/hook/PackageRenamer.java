package io.seawall.instrument.hook;

import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.commons.ClassRemapper;
import net.bytebuddy.jar.asm.commons.Remapper;

/** Points one of our class files at another package, so that one adapter serves both. */
final class PackageRenamer extends Remapper {
  private final String from;
  private final String to;

  private PackageRenamer(String from, String to) {
    super(Opcodes.ASM9);
    this.from = from;
    this.to = to;
  }

  static byte[] rename(byte[] classFile, String from, String to) {
    ClassWriter out = new ClassWriter(0);
    new ClassReader(classFile).accept(new ClassRemapper(out, new PackageRenamer(from, to)), 0);
    return out.toByteArray();
  }

  @Override
  public String map(String name) {
    return name.startsWith(from) ? to + name.substring(from.length()) : name;
  }
}
