"""Groups of amd64 instructions, as templates for `random_arithmetic`. None of them can fault.

{a} and {b} are general registers of one random size. {q}, {d} and {h} have 64, 32 and 16 bits, as
have {Q}, {D} and {H}; {e} and {t} are the low 32 and 8 bits of {q}. {u} and {v} are among the first
four registers' low and high bytes. {x}, {y} and {z} number vector registers, and {k} and {l} MMX
ones. {m} is read, and {w} may be written. {c} is a condition. {i} is below 128, {j} below 16, {r}
below 4, {s} from 1 to 4, {n} any byte, and {f} an awkward displacement. rbp points to the data, and
r15 to the end of the output.
"""


def _each(names, *shapes):
    """Every shape for every name, which takes the place of an @."""
    return [shape.replace("@", name) for name in names.split() for shape in shapes]


def _in_all_widths(names, immediate=""):
    """For SSE instructions whose AVX forms take a third register."""
    return _each(names, *(shape.replace(" ", f" {immediate}", 1) for shape in (
        "@ %xmm{y}, %xmm{x}", "v@ {m}, %xmm{y}, %xmm{x}", "v@ %ymm{z}, %ymm{y}, %ymm{x}")))


PRODUCERS = [
    *(f"{name} {source}, {{a}}" for name in "add sub cmp and or xor test adc sbb".split()
      for source in ("{b}", "{m}", "${i}")),
    *(f"{name} {{a}}" for name in "inc dec neg not".split()),
    *(f"{name} {count}, {{a}}" for name in "shl shr sar rol ror rcl".split()
      for count in ("%cl", "$1")),
    "mov $0, %ecx\nshl %cl, {a}", "imul {m}, {q}", "bt ${i}, {q}", "add {a}, {w}", "cmp {a}, {m}",
    "stc", "cmc", "sahf", "popcnt {m}, {q}", "xadd {a}, {b}", "cmpxchg {a}, {w}",
    "ucomisd %xmm{x}, %xmm{y}", "comiss {m}, %xmm{x}", "ptest %xmm{x}, %xmm{y}",
]
CONSUMERS = ["set{c} {w}", "set{c} %dl", "cmov{c} {m}, {q}", "adc {b}, {a}", "sbb {a}, {a}", "lahf",
             "pushf\npop (%r15)\nlea 8(%r15), %r15", "inc {a}\nadc $0, {b}"]
MOVES = ["mov {m}, {q}", "mov {m}, {a}", "mov {b}, {a}", "mov {a}, {w}", "movzbl {m}, {d}", "nop",
         "movswq {m}, {q}", "movslq {m}, {q}", "lea {i}(%rax,%rdx,4), {q}", "mov ${i}, {a}",
         "movw $0x3939, {w}", "movabs $0x3939393939393939, {q}", "push {q}\npop %rsi", "cltq",
         "cqto", "nopw 0x39(%rax,%rax)", "xchg {a}, {b}", "call leaf", "mov %ah, %bl",
         "movzbl %al, %edi\nmov (%rbp,%rdi,2), {q}", "mov (%ebp), {d}", "bswap {q}"]
VECTORS = [
    *(f"{name} {source}, %xmm{{x}}" for source in ("{m}", "%xmm{y}") for name in """
        movsd movss movq movups movapd addsd subsd mulsd divsd sqrtsd minsd maxss addss mulss
        addpd mulps xorpd andps cvtss2sd cvtsd2ss cvtps2pd cvtpd2ps cvtdq2pd unpcklpd unpckhps
        movddup movshdup paddd pmovzxbw haddpd cmpltsd""".split()),
    *(f"{name} ${{j}}, %xmm{{y}}, %xmm{{x}}" for name in "shufps shufpd insertps roundsd".split()),
    *(f"{name} %xmm{{x}}, {{w}}" for name in "movsd movss movhpd movlps movups".split()),
    *(f"{name} %xmm{{z}}, %xmm{{y}}, %xmm{{x}}" for name in """vmovsd vmovss vaddsd vmulss vcvtss2sd
        vfmadd231sd vfmsub132sd vfnmadd213sd vfmadd213ss vfnmsub231ss vfmaddsub231pd""".split()),
    *(f"{name} %ymm{{z}}, %ymm{{y}}, %ymm{{x}}"
      for name in "vaddpd vfmadd231pd vfmsub213ps".split()),
    "movhpd {m}, %xmm{x}", "movlpd {m}, %xmm{x}", "movhlps %xmm{y}, %xmm{x}", "movd {d}, %xmm{x}",
    "movlhps %xmm{y}, %xmm{x}", "movq {q}, %xmm{x}", "movq %xmm{x}, {q}", "movd %xmm{x}, {d}",
    "pinsrd $1, {d}, %xmm{x}", "pinsrq $1, {q}, %xmm{x}", "pinsrw $5, {d}, %xmm{x}",
    "pinsrb ${j}, {d}, %xmm{x}", "pextrd $3, %xmm{x}, {d}", "pextrw $2, %xmm{x}, {d}",
    "cvtsi2sd {q}, %xmm{x}", "cvtsi2ss {d}, %xmm{x}", "cvttsd2si %xmm{x}, {q}",
    "pxor %xmm{x}, %xmm{x}", "vmovupd {m}, %ymm{x}", "vbroadcastss {m}, %ymm{x}", "vzeroupper",
    "vinsertf128 $1, %xmm{z}, %ymm{y}, %ymm{x}", "vextractf128 $1, %ymm{y}, %xmm{x}",
    "vcvtpd2ps %ymm{y}, %xmm{x}", "vcvtps2pd %xmm{y}, %ymm{x}", "movmskps %xmm{x}, {d}",
    "vmovsd {m}, %xmm{x}", "vmovss {m}, %xmm{x}", "vmovq {m}, %xmm{x}",
    "pcmpistri $12, %xmm{y}, %xmm{x}", "pcmpistrm $0, %xmm{y}, %xmm{x}", "aesenc %xmm{y}, %xmm{x}",
]
OBSERVATIONS = ["mov {q}, (%r15)\nlea 8(%r15), %r15", "vmovdqu %ymm{x}, (%r15)\nlea 32(%r15), %r15"]

INTEGERS = [
    *_each("add sub and or xor cmp test mov adc", "@ {u}, {v}", "@ ${f}, {q}"), "xchg {u}, {v}",
    *_each("add sub and or xor cmp test mov", "@ ${f}, {d}", "@ ${n}, {u}", "@ {a}, {a}"),
    *_each("255 65535 0x7fffffff 1 0", "and $@, {q}", "and $@, {d}", "test $@, {q}", "cmp $@, {d}"),
    *_each("shl shr sar rol ror rcl rcr", "@ ${j}, {a}", "@ ${i}, {a}", "@ ${r}, {u}",
           "@w %cl, {w}", "mov ${n}, %cl\n@ %cl, {a}"),
    *_each("8 16 32 48 56", "shl $@, {q}", "shr $@, {q}", "sar $@, {q}"),
    *_each("shld shrd", "@ %cl, {Q}, {q}", "@ ${i}, {D}, {d}", "@ ${j}, {H}, {h}",
           "@ %cl, {d}, {w}"),
    *_each("mul imul", "@ {a}", "@ {a}", "@ {u}", "@q {m}", "@l {m}"),
    "imul {H}, {h}", "imul {D}, {d}", "imul ${f}, {Q}, {q}", "imul ${f}, {m}, {d}",
    "imul ${i}, {H}, {h}",
    # The divisors are such that the quotients fit.
    "bts $63, %rsi\nshr %rdx\ndiv %rsi", "bts $31, %r8d\nshr %edx\ndiv %r8d",
    "or $1, %di\nxor %edx, %edx\ndiv %di", "or $1, %bl\nmov $0, %ah\ndiv %bl",
    "or $2, %rcx\nand $-2, %rcx\ncqto\nidiv %rcx", "or $2, %r9d\nand $-2, %r9d\ncltd\nidiv %r9d",
    "or $2, %si\nand $-2, %si\ncwtd\nidiv %si", "or $2, %ch\nand $-2, %ch\ncbtw\nidiv %ch",
    "mov $7, %ebx\nxor %edx, %edx\ndiv %rbx",
    *_each("bsf bsr lzcnt tzcnt popcnt", "@ {Q}, {q}", "@ {D}, {d}", "@ {H}, {h}"),
    *_each("bt bts btr btc", "@ {Q}, {q}", "@ {D}, {d}", "@ ${i}, {h}",
           "and $63, %edi\n@ %rdi, {w}"),
    *_each("andn pdep pext mulx", "@ {m}, {Q}, {q}", "@ %esi, {D}, {d}"),
    *_each("bextr bzhi sarx shlx shrx", "@ {Q}, {m}, {q}", "@ %ecx, {D}, {d}"),
    *_each("blsi blsr blsmsk adcx adox", "@ {Q}, {q}", "@ {D}, {d}"),
    "rorx ${i}, {Q}, {q}", "rorx ${i}, {D}, {d}", "bswap {d}", "movbe {m}, {q}", "movbe {h}, {w}",
    "crc32 {Q}, {q}", "crc32 {H}, {d}", "crc32b {m}, {d}", "cbtw", "cwtl", "cwtd", "cltd",
    *_each("movz movs", "@bl {u}, %ecx", "@bw {u}, %dx", "@bq %sil, {q}", "@wl {H}, {d}",
           "@wq {H}, {q}", "@bl {m}, {d}"),
    "movslq {D}, {q}", "mov {D}, {d}", "mov {Q}, {q}", "mov ${f}, {q}", "set{c} {u}",
    "cmov{c} {D}, {d}", "cmov{c} {H}, {h}", "cmov{c} {Q}, {q}",
    *_each("{q} {d}", "lea {f}({Q},%rsi), @", "lea {f}(,{Q},8), @", "lea ({Q},{Q},2), @",
           "lea {f}({D},%ecx,4), @"),
    *_each("cmp sub add test and", "@ {b}, {a}\nset{c} {u}", "@ ${n}, {u}\ncmov{c} {Q}, {q}",
           "@ ${f}, {d}\nset{c} {u}", "@ ${i}, {a}\nset{c} {u}"),
    *_each("inc dec neg shl shr", "@ {a}\nset{c} {u}"),
]
# The tool merges steps whose results nobody else sees, so each of these overwrites the one before.
_STEPS = ["shl ${i}, {q}", "shl ${r}, {q}", "shr ${i}, {q}", "sar ${j}, {e}", "mov {e}, {e}",
          "movzbl {t}, {e}", "movsbq {t}, {q}", "movslq {e}, {q}", "and {D}, {e}", "and ${f}, {q}",
          "add ${f}, {q}", "add {Q}, {q}", "sub {D}, {e}", "xor {m}, {t}", "imul {Q}, {q}"]
_ENDS = ["test {q}, {q}", "cmp ${n}, {q}", "cmp ${f}, {e}", "cmp ${n}, {t}", "cmp {Q}, {q}"]
CHAINS = [f"mov {{m}}, {{q}}\n{text}\n{OBSERVATIONS[0]}\nadd $1, {{q}}" for text in (
    *(f"{first}\n{second}" for first in _STEPS for second in _STEPS),
    *(f"{step}\n{end}\nmov $0, {{e}}\nset{{c}} {{t}}" for step in _STEPS for end in _ENDS * 2),
    # Only some of these overwrite the flags of the block before.
    *(f"cmp {{Q}}, {{q}}\njmp 2f\n2: {step}\nset{{c}} {{t}}"
      for step in ("shl $0, {q}", "shr $32, {e}", "sar $64, {q}", "rol $1, {q}", "inc {e}",
                   "not {q}", "sbb $1, {t}", "bt $3, {q}", "shl %cl, {q}", "neg {e}")),
    # These read flags that their own block has set, or the one before.
    *(f"cmp {{Q}}, {{q}}\n{step}\n{jump}{end}"
      for step in (*_each("add sub xor adc sbb", "@ {b}, {a}"), *_each("inc dec shl", "@ {a}"),
                   "sahf")
      for jump in ("", "jmp 2f\n2: ") for end in ("set{c} {t}", "adc $0, {q}")))]
ACCESSES = [
    *_each("add sub and or xor adc xadd cmpxchg xchg", "lock @ {a}, {w}"),
    *_each("incb decw negl notq", "lock @ {w}"), "cmpxchg {b}, {a}", "mfence",
    "mov 1024(%rbp), %rax\nlock cmpxchg {b}, 1024(%rbp)",
    *_each("cmpxchg8b cmpxchg16b", "lock @ 1040(%rbp)"),
    "mov 1040(%rbp), %eax\nmov 1044(%rbp), %edx\nlock cmpxchg8b 1040(%rbp)",
    "mov 1040(%rbp), %rax\nmov 1048(%rbp), %rdx\nlock cmpxchg16b 1040(%rbp)",
    *_each("movsb movsw movsq stosb stosl lodsb lodsw lodsl scasb scasq",
           "lea {m}, %rsi\nlea {w}, %rdi\n@", "lea {m}, %rsi\nlea {w}, %rdi\nstd\n@\ncld"),
    *(f"lea {{m}}, %rsi\nlea {{w}}, %rdi\nand $7, %ecx\n{name}"
      for name in ("rep movsb", "rep stosw", "repe cmpsb", "repne scasb")),
    "mov %rbp, %rsi\nsub ${f}, %rsi\nmov {f}(%rsi), {a}",
    "mov ${f}, %rdi\nneg %rdi\nmov {f}(%rbp,%rdi), {q}\nmov {a}, 1024+{i}(%rbp)",
    "lea 1024(%rbp), %r8\nmov ${f}, %r9\nsub %r9, %r8\nadd {a}, {f}(%r8)",
    "movabs $0x123456789a, %rcx\nlea (%rbp,%rcx), %rdx\nsub %rcx, %rdx\nmov {i}(%rdx), {a}",
    "or $-64, %r10\nmov 512(%rbp,%r10,8), {q}", "and $63, %ebx\nmov data(,%rbx,8), {a}",
    "movzbl {u}, %esi\nmov 1(%ebp,%esi,2), {a}", "mov data+{i}, {a}", "movq ${f}, {w}",
    "movb ${n}, {w}", "mov {u}, {w}", "mov {m}, {u}", "pushq {m}\npopq {w}", "push {h}\npop {H}",
    "lea leaf(%rip), %rsi\ncall *%rsi", "mov $1, %eax\ncpuid", "xor %ecx, %ecx\nxgetbv",
    "and $1, %ecx\njrcxz 2f\nnot {a}\n2:", "and $3, %ecx\ninc %ecx\n2: add {b}, {w}\nloop 2b",
]
PACKED_EVERYWHERE = """paddb paddw paddd paddq psubb psubw psubd psubq paddsb paddsw paddusb paddusw
    psubsb psubsw psubusb psubusw pavgb pavgw pmullw pmulhw pmulhuw pmuludq pmaddwd psadbw pminub
    pmaxub pminsw pmaxsw pcmpeqb pcmpeqw pcmpeqd pcmpgtb pcmpgtw pcmpgtd pand pandn por pxor
    punpcklbw punpcklwd punpckldq punpckhbw punpckhwd punpckhdq packsswb packuswb packssdw pshufb
    pmaddubsw pmulhrsw psignb psignw psignd phaddw phaddd phaddsw phsubw phsubd phsubsw"""
_RECORD_RCX = "mov %rcx, (%r15)\nlea 8(%r15), %r15"
SHIFTS = "psllw pslld psllq psrlw psrld psrlq psraw psrad"
PACKED = [
    *_in_all_widths(PACKED_EVERYWHERE + """ pmulld pmuldq pminsb pmaxsb pminuw pmaxuw pminud pmaxud
        pminsd pmaxsd pcmpeqq pcmpgtq punpcklqdq punpckhqdq packusdw"""),
    *_in_all_widths("palignr pblendw mpsadbw", "${j}, "),
    *_each(SHIFTS, "@ ${j}, %xmm{x}", "v@ ${i}, %xmm{y}, %xmm{x}", "v@ ${j}, %ymm{y}, %ymm{x}",
           "and $31, %eax\nmovd %eax, %xmm{y}\n@ %xmm{y}, %xmm{x}",
           "and $31, %edx\nmovd %edx, %xmm{z}\nv@ %xmm{z}, %ymm{y}, %ymm{x}", "@ {m}, %xmm{x}"),
    *_each("pslldq psrldq", "@ ${j}, %xmm{x}", "v@ ${j}, %ymm{y}, %ymm{x}"),
    *_each("vpsllvd vpsllvq vpsrlvd vpsrlvq vpsravd",
           "vpsrlq $59, %ymm{z}, %ymm{z}\n@ %ymm{z}, %ymm{y}, %ymm{x}"),
    *_each("pabsb pabsw pabsd movdqa", "@ %xmm{y}, %xmm{x}", "v@ %ymm{y}, %ymm{x}"),
    *_each("bw bd bq wd wq dq", "pmovzx@ %xmm{y}, %xmm{x}", "pmovsx@ {m}, %xmm{x}",
           "vpmovzx@ {m}, %ymm{x}", "vpmovsx@ %xmm{y}, %ymm{x}"),
    *_each("pshufd pshufhw pshuflw", "@ ${n}, %xmm{y}, %xmm{x}", "v@ ${n}, %ymm{y}, %ymm{x}"),
    *_each("b w d q", "vpbroadcast@ %xmm{y}, %ymm{x}", "vpbroadcast@ {m}, %xmm{x}",
           "pinsr@ ${r}/2, {m}, %xmm{x}", "pextr@ ${r}/2, %xmm{x}, {w}"),
    *_each("vpermq vpermpd vpermilps vpermilpd", "@ ${n}, %ymm{y}, %ymm{x}"),
    *_each("vpermd vpermps vpermilps vpermilpd", "@ %ymm{z}, %ymm{y}, %ymm{x}"),
    *_each("vperm2i128 vperm2f128 vpblendd", "@ ${n}, %ymm{z}, %ymm{y}, %ymm{x}"),
    *_each("pblendvb blendvps blendvpd", "@ %xmm{y}, %xmm{x}",
           "v@ %ymm{x}, %ymm{z}, %ymm{y}, %ymm{x}"),
    *_each("phminposuw aesdec aesenclast aesimc", "@ %xmm{y}, %xmm{x}"),
    *_each("vaesenc vaesdeclast", "@ {m}, %xmm{y}, %xmm{x}"),
    *_each("pclmulqdq aeskeygenassist", "@ ${n}, %xmm{y}, %xmm{x}"),
    *_each("vptest vtestps vtestpd", "@ %ymm{y}, %ymm{x}\nset{c} {u}"),
    *_each("pmovmskb movmskpd movmskps", "@ %xmm{x}, {d}", "v@ %ymm{x}, {d}"),
    "vpermilps %xmm{z}, %xmm{y}, %xmm{x}", "pextrb ${j}, %xmm{x}, {d}", "pextrq $1, %xmm{x}, {q}",
    "extractps ${r}, %xmm{x}, {d}", "insertps ${n}, %xmm{y}, %xmm{x}", "pinsrd ${r}, {d}, %xmm{x}",
    "pcmpeqd %xmm{x}, %xmm{x}", "vpcmpeqd %ymm{x}, %ymm{x}, %ymm{x}", "vbroadcasti128 {m}, %ymm{x}",
    "vpxor %ymm{x}, %ymm{x}, %ymm{x}", "vmovdqu %ymm{x}, {w}", "vextracti128 $0, %ymm{y}, %xmm{x}",
    "vinserti128 $0, %xmm{z}, %ymm{y}, %ymm{x}",
    # Valgrind has only some modes. These are for sets, substrings, ranges and words.
    *(f"mov ${{j}}, %eax\nmov ${{j}} - 4, %edx\n{name} ${mode}, %xmm{{y}}, %xmm{{x}}\n"
      f"set{{c}} {{w}}\n{_RECORD_RCX}"
      for name in ("pcmpistri", "pcmpestri", "pcmpistrm", "vpcmpestrm")
      for mode in (0x02, 0x12, 0x0c, 0x44, 0x01)),
    # Valgrind spells this mode out in IR, and calls a helper for the others.
    *_each("pcmpistri vpcmpistri", "@ $0x3a, %xmm{y}, %xmm{x}\nset{c} {u}\n" + _RECORD_RCX,
           "movdqa %xmm{y}, %xmm{x}\npinsrb ${j}, {d}, %xmm{x}\n@ $0x3a, %xmm{y}, %xmm{x}\n"
           + _RECORD_RCX),
]
FLOATS = [
    *_in_all_widths(" ".join(_each("""add sub mul div min max and andn or xor hadd hsub addsub
        unpckl unpckh cmpeq cmplt cmple cmpunord cmpneq cmpnlt""", "@ps", "@pd"))),
    *_in_all_widths("blendps blendpd shufps shufpd dpps", "${j}, "),
    *_each("add sub mul div min max sqrt cmpeq cmplt cmple cmpunord cmpnle", "@ss %xmm{y}, %xmm{x}",
           "@sd %xmm{y}, %xmm{x}", "v@ss {m}, %xmm{y}, %xmm{x}", "v@sd %xmm{z}, %xmm{y}, %xmm{x}"),
    *_each("sqrtps sqrtpd rcpps rsqrtps movsldup movshdup cvtdq2ps cvtps2dq cvttps2dq",
           "@ %xmm{y}, %xmm{x}", "v@ %ymm{y}, %ymm{x}"),
    *_each("rcpss rsqrtss cvtpd2dq cvttpd2dq cvtsd2ss cvtpd2ps", "@ %xmm{y}, %xmm{x}"),
    *_each("roundps roundpd", "@ ${j}, {m}, %xmm{x}", "v@ ${j}, %ymm{y}, %ymm{x}"),
    *_each("roundss roundsd dppd", "@ ${j}, %xmm{y}, %xmm{x}"),
    *_each("cvtss2si cvtsd2si cvttss2si cvttsd2si", "@ %xmm{x}, {d}", "@ {m}, {q}"),
    *_each("cvtsi2ss cvtsi2sd", "@ {q}, %xmm{x}", "v@ {d}, %xmm{y}, %xmm{x}"),
    *_each("vfmadd vfmsub vfnmadd vfnmsub", "@132ss {m}, %xmm{y}, %xmm{x}",
           "@213sd %xmm{z}, %xmm{y}, %xmm{x}", "@231pd %xmm{z}, %xmm{y}, %xmm{x}"),
    *_each("ucomiss comisd", "@ %xmm{y}, %xmm{x}\nset{c} {u}"),
    "vcvtph2ps %xmm{y}, %ymm{x}", "vcvtph2ps {m}, %xmm{x}", "vcvtps2ph ${r}, %ymm{y}, %xmm{x}",
    "vcvtps2ph $4, %xmm{y}, {w}", "vcvtpd2dq %ymm{y}, %xmm{x}", "vcvtdq2pd %xmm{y}, %ymm{x}",
    "vbroadcastsd %xmm{y}, %ymm{x}", "vmovddup %ymm{y}, %ymm{x}", "stmxcsr {w}",
    *["pushq $0x1f80 + ({r} << 13)\nldmxcsr (%rsp)\npop %rsi"] * 8,
]
# Each of these is long in Valgrind's own generator, which gives up on a block of many.
BULKY = [f"{text}\njmp 2f\n2:" for text in (
    *_each("vmaskmovps vmaskmovpd vpmaskmovd vpmaskmovq", "@ {m}, %ymm{y}, %ymm{x}",
           "@ %ymm{x}, %ymm{y}, {w}", "@ {m}, %xmm{y}, %xmm{x}"),
    *(f"vpsrlq $58, %ymm{{y}}, %ymm3\nvmovdqa %ymm{{z}}, %ymm4\n{gather}\nvmovdqa %ymm5, %ymm{{x}}"
      for gather in (*_each("vpgatherdd vgatherqpd vpgatherqq", "@ %ymm4, 8(%rbp,%ymm3,4), %ymm5"),
                     "vgatherdpd %ymm4, (%rbp,%xmm3,8), %ymm5",
                     "vgatherqps %xmm4, (%rbp,%ymm3,2), %xmm5")),
    "lea {w}, %rdi\nmaskmovdqu %xmm{y}, %xmm{x}", "vzeroall",
    "fxsave 2048(%rbp)\npaddd %xmm{y}, %xmm{x}\nmov 2208+{i}(%rbp), {q}\nfxrstor 2048(%rbp)",
    "mov $7, %eax\nxor %edx, %edx\nxsave 2048(%rbp)\nvpaddd %ymm{z}, %ymm{y}, %ymm{x}\n"
    "mov 2624+{i}(%rbp), %rsi\njmp 2f\n2: mov $4 + {r}, %eax\nxrstor 2048(%rbp)")]
MMX = [
    *_each(PACKED_EVERYWHERE + " pabsb pabsd", "@ %mm{l}, %mm{k}"),
    *_each(SHIFTS, "@ ${j}, %mm{k}", "@ %mm{l}, %mm{k}",
           "mov ${f}, %rax\nmovq %rax, %mm{l}\n@ %mm{l}, %mm{k}"),
    *["movq {m}, %mm{k}", "movq %mm{k}, (%r15)\nlea 8(%r15), %r15"] * 16,
    "movd {d}, %mm{k}", "movq %mm{k}, {q}", "pshufw ${n}, %mm{l}, %mm{k}", "pmovmskb %mm{k}, {d}",
    "palignr ${j}, %mm{l}, %mm{k}", "pinsrw ${r}, {d}, %mm{k}", "pextrw ${r}, %mm{k}, {d}",
    "movq2dq %mm{k}, %xmm{x}", "movdq2q %xmm{x}, %mm{k}", "emms",
    *_each("cvtpi2ps cvtpi2pd", "@ %mm{k}, %xmm{x}"),
    *_each("cvtps2pi cvttps2pi cvtpd2pi", "@ %xmm{x}, %mm{k}"),
]
# Each leaves the stack as deep as it was.
X87 = [
    *_each("fadd fsub fsubr fmul fdiv fdivr", "@ %st({r}), %st", "@l {m}", "@s {m}",
           "fldl {m}\n@p %st, %st(1)"),
    *_each("fiaddl fimuls fcoml", "@ {m}"),
    *_each("fchs fabs fsqrt frndint fsin fcos f2xm1 fscale fprem fprem1", "@"),
    *_each("fxam fucom", "@\nfnstsw %ax"), *_each("fcomi fucomi", "@ %st({r}), %st\nset{c} {u}"),
    *_each("fcmovb fcmove fcmovu fcmovnbe", "@ %st({r}), %st"), "fxch %st({r})",
    *_each("flds fldl fldl fldl fldt filds fildl fildll", "@ {m}\nfstp %st({s})"),
    *_each("fld1 fldz fldpi fxtract", "@\nfstp %st({s})"),
    # These push nothing if the angle is too large, and then set C2.
    *_each("fptan fsincos",
           "@\nfnstsw %ax\nand $0x3c00, %eax\ntest $4, %ah\njnz 2f\nfstp %st({s})\n2:"),
    *_each("fpatan fyl2x fyl2xp1", "fldl {m}\n@"),
    *_each("fstps fstpl fstpl fstpt fistps fistpl fistpll fisttps fisttpl fisttpll",
           "fld %st({r})\n@ (%r15)\nlea 16(%r15), %r15"),
    "fnstcw {w}", "fnstenv 3072(%rbp)\nfldenv 3072(%rbp)", "fnsave 3072(%rbp)\nfrstor 3072(%rbp)",
    *["pushq $0x37f + ({r} << 10)\nfldcw (%rsp)\npop %rsi"] * 3,
]
