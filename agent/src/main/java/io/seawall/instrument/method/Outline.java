package io.seawall.instrument.method;

import io.seawall.instrument.hook.MethodKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Lists the methods that a class's author wrote: no constructor, bridge or body of a lambda. */
final class Outline extends ClassVisitor {
  private final String owner;
  private final List<MethodKey> methods = new ArrayList<>();

  private Outline(String owner) {
    super(Opcodes.ASM9);
    this.owner = owner;
  }

  static List<MethodKey> of(ClassReader type) {
    Outline outline = new Outline(type.getClassName());
    type.accept(outline, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return outline.methods;
  }

  static boolean hasCode(MethodKey method) {
    return (method.access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) == 0;
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    if (name.charAt(0) != '<' && (access & (Opcodes.ACC_SYNTHETIC | Opcodes.ACC_BRIDGE)) == 0) {
      List<String> declared =
          exceptions == null ? Collections.<String>emptyList() : Arrays.asList(exceptions);
      methods.add(new MethodKey(owner, name, descriptor, access, declared));
    }
    return null;
  }
}
