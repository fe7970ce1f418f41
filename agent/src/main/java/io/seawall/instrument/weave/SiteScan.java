package io.seawall.instrument.weave;

import java.util.BitSet;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.Opcodes;

/** Finds the methods of a class that may call a hooked method, without parsing their code. */
final class SiteScan {
  private static final int METHOD_REFERENCE = 10;
  private static final int INTERFACE_METHOD_REFERENCE = 11;

  private SiteScan() {}

  /** By their places in the class file. Bytes that only look like a call can add one too many. */
  static BitSet methodsWithSites(HookIndex index, ClassReader in) {
    BitSet methods = new BitSet();
    BitSet hooked = hookedConstants(index, in);
    if (hooked.isEmpty()) {
      return methods;
    }
    // After the flags, the class and its parent come the interfaces, the fields and the methods.
    int at = in.header + 6;
    at += 2 + 2 * in.readUnsignedShort(at);
    int fields = in.readUnsignedShort(at);
    at += 2;
    for (int field = 0; field < fields; field++) {
      at = endOfMember(in, at);
    }
    int count = in.readUnsignedShort(at);
    at += 2;
    for (int method = 0; method < count; method++) {
      int end = endOfMember(in, at);
      methods.set(method, callsAny(hooked, in, at, end));
      at = end;
    }
    return methods;
  }

  private static BitSet hookedConstants(HookIndex index, ClassReader in) {
    BitSet hooked = new BitSet();
    String className = in.getClassName();
    char[] buffer = new char[in.getMaxStringLength()];
    for (int item = 1; item < in.getItemCount(); item++) {
      int at = in.getItem(item);
      int tag = at == 0 ? 0 : in.readByte(at - 1);
      if (tag == METHOD_REFERENCE || tag == INTERFACE_METHOD_REFERENCE) {
        String owner = in.readClass(at, buffer);
        int nameAndType = in.getItem(in.readUnsignedShort(at + 2));
        if (index.siteOwners.contains(owner)) {
          String name = in.readUTF8(nameAndType, buffer);
          String descriptor = in.readUTF8(nameAndType + 2, buffer);
          hooked.set(item, index.forSite(className, owner, name, descriptor) != HookIndex.NONE);
        }
      }
    }
    return hooked;
  }

  /** A field or method has flags, a name and a descriptor, and then its attributes. */
  private static int endOfMember(ClassReader in, int start) {
    int at = start + 8;
    for (int attributes = in.readUnsignedShort(start + 6); attributes > 0; attributes--) {
      at += 6 + in.readInt(at + 2);
    }
    return at;
  }

  private static boolean callsAny(BitSet constants, ClassReader in, int start, int end) {
    for (int at = start; at < end - 2; at++) {
      int opcode = in.readByte(at);
      if ((opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE)
          && constants.get(in.readUnsignedShort(at + 1))) {
        return true;
      }
    }
    return false;
  }
}
