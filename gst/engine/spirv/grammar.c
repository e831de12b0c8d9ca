#include "engine/spirv/grammar.h"

#include <stdlib.h>

#define OUTSIDE GV_SPV_OUTSIDE
#define HEAD GV_SPV_IN_HEAD
#define BLOCK GV_SPV_IN_BLOCK
#define AFTER GV_SPV_AFTER_BLOCK
#define ANYWHERE (OUTSIDE | HEAD | BLOCK | AFTER)

/* In rising order. A comment names the first of its row. */
static const GvSpvForm forms[] = {
    {0, 0, ANYWHERE, ""}, /* Nop */
    {1, 1, OUTSIDE | BLOCK, "TR"}, /* Undef */
    {2, 2, OUTSIDE, "s"}, /* SourceContinued */
    {3, 3, OUTSIDE, "nn*n"}, /* Source */
    {4, 4, OUTSIDE, "s"}, /* SourceExtension */
    {5, 5, OUTSIDE, "is"}, /* Name */
    {6, 6, OUTSIDE, "ins"}, /* MemberName */
    {7, 7, OUTSIDE, "Rs"}, /* String */
    {8, 8, ANYWHERE, "inn"}, /* Line */
    {10, 10, OUTSIDE, "s"}, /* Extension */
    {11, 11, OUTSIDE, "Rs"}, /* ExtInstImport */
    {12, 12, ANYWHERE, "TRin*n"}, /* ExtInst */
    {14, 14, OUTSIDE, "nn"}, /* MemoryModel */
    {15, 15, OUTSIDE, "nfs*v"}, /* EntryPoint */
    {16, 16, OUTSIDE, "fn*n"}, /* ExecutionMode */
    {17, 17, OUTSIDE, "n"}, /* Capability */
    {19, 20, OUTSIDE, "R"}, /* TypeVoid */
    {21, 21, OUTSIDE, "Rnn"}, /* TypeInt */
    {22, 22, OUTSIDE, "Rn*n"}, /* TypeFloat */
    {23, 23, OUTSIDE, "Rtn"}, /* TypeVector */
    {25, 25, OUTSIDE, "Rtnnnnnn*n"}, /* TypeImage */
    {26, 26, OUTSIDE, "R"}, /* TypeSampler */
    {27, 27, OUTSIDE, "Rt"}, /* TypeSampledImage */
    {28, 28, OUTSIDE, "Rtv"}, /* TypeArray */
    {30, 30, OUTSIDE, "R*t"}, /* TypeStruct */
    {31, 31, OUTSIDE, "Rs"}, /* TypeOpaque */
    {32, 32, OUTSIDE, "Rnt"}, /* TypePointer */
    {33, 33, OUTSIDE, "Rt*t"}, /* TypeFunction */
    {34, 37, OUTSIDE, "R"}, /* TypeEvent */
    {38, 38, OUTSIDE, "Rn"}, /* TypePipe */
    {39, 39, OUTSIDE, "in"}, /* TypeForwardPointer */
    {41, 42, OUTSIDE, "TR"}, /* ConstantTrue */
    {43, 43, OUTSIDE, "TRn*n"}, /* Constant */
    {44, 44, OUTSIDE, "TR*v"}, /* ConstantComposite */
    {45, 45, OUTSIDE, "TRnnn"}, /* ConstantSampler */
    {46, 46, OUTSIDE, "TR"}, /* ConstantNull */
    {48, 49, OUTSIDE, "TR"}, /* SpecConstantTrue */
    {50, 50, OUTSIDE, "TRn*n"}, /* SpecConstant */
    {51, 51, OUTSIDE, "TR*v"}, /* SpecConstantComposite */
    {52, 52, OUTSIDE, "TRn*n"}, /* SpecConstantOp */
    {54, 54, OUTSIDE, "TRnt"}, /* Function */
    {55, 55, HEAD, "TR"}, /* FunctionParameter */
    {56, 56, HEAD | AFTER, ""}, /* FunctionEnd */
    {57, 57, BLOCK, "TRf*v"}, /* FunctionCall */
    {59, 59, OUTSIDE | BLOCK, "TRn*v"}, /* Variable */
    {60, 60, BLOCK, "TRvvv"}, /* ImageTexelPointer */
    {61, 61, BLOCK, "TRp*n"}, /* Load */
    {62, 62, BLOCK, "pv*n"}, /* Store */
    {63, 63, BLOCK, "pp*n"}, /* CopyMemory */
    {64, 64, BLOCK, "ppv*n"}, /* CopyMemorySized */
    {65, 67, BLOCK, "TRv*v"}, /* AccessChain */
    {69, 69, BLOCK, "TRp"}, /* GenericPtrMemSemantics */
    {70, 70, BLOCK, "TRvv*v"}, /* InBoundsPtrAccessChain */
    {71, 71, OUTSIDE, "in*n"}, /* Decorate */
    {72, 72, OUTSIDE, "inn*n"}, /* MemberDecorate */
    {73, 73, OUTSIDE, "R"}, /* DecorationGroup */
    {74, 74, OUTSIDE, "i*i"}, /* GroupDecorate */
    {75, 75, OUTSIDE, "i*in"}, /* GroupMemberDecorate */
    {77, 77, BLOCK, "TRvv"}, /* VectorExtractDynamic */
    {78, 78, BLOCK, "TRvvv"}, /* VectorInsertDynamic */
    {79, 79, BLOCK, "TRvv*n"}, /* VectorShuffle */
    {80, 80, BLOCK, "TR*v"}, /* CompositeConstruct */
    {81, 81, BLOCK, "TRvn*n"}, /* CompositeExtract */
    {82, 82, BLOCK, "TRvvn*n"}, /* CompositeInsert */
    {83, 83, BLOCK, "TRv"}, /* CopyObject */
    {86, 86, BLOCK, "TRvv"}, /* SampledImage */
    {88, 88, BLOCK, "TRvvn*v"}, /* ImageSampleExplicitLod */
    {95, 95, BLOCK, "TRvv*n"}, /* ImageFetch */
    {98, 98, BLOCK, "TRvv*n"}, /* ImageRead */
    {99, 99, BLOCK, "vvv*n"}, /* ImageWrite */
    {100, 107, BLOCK, "TRv*v"}, /* Image */
    {109, 122, BLOCK, "TRv"}, /* ConvertFToU */
    {123, 123, BLOCK, "TRvn"}, /* GenericCastToPtrExplicit */
    {124, 124, BLOCK, "TRv"}, /* Bitcast */
    {126, 127, BLOCK, "TRx"}, /* SNegate */
    {128, 141, BLOCK, "TRxx"}, /* IAdd */
    {142, 142, BLOCK, "TRxv"}, /* VectorTimesScalar */
    {148, 152, BLOCK, "TRvv"}, /* Dot */
    {154, 160, BLOCK, "TRv"}, /* Any */
    {161, 167, BLOCK, "TRvv"}, /* LessOrGreater */
    {168, 168, BLOCK, "TRv"}, /* LogicalNot */
    {169, 169, BLOCK, "TRvvv"}, /* Select */
    {170, 191, BLOCK, "TRvv"}, /* IEqual */
    {194, 196, BLOCK, "TRxv"}, /* ShiftRightLogical */
    {197, 199, BLOCK, "TRxx"}, /* BitwiseOr */
    {200, 200, BLOCK, "TRx"}, /* Not */
    {201, 205, BLOCK, "TRv*v"}, /* BitFieldInsert */
    {224, 224, BLOCK, "vvv"}, /* ControlBarrier */
    {225, 225, BLOCK, "vv"}, /* MemoryBarrier */
    {227, 227, BLOCK, "TRpvv"}, /* AtomicLoad */
    {228, 228, BLOCK, "pvvv"}, /* AtomicStore */
    {229, 229, BLOCK, "TRpvvv"}, /* AtomicExchange */
    {230, 231, BLOCK, "TRpvvvvv"}, /* AtomicCompareExchange */
    {232, 233, BLOCK, "TRpvv"}, /* AtomicIIncrement */
    {234, 242, BLOCK, "TRpvvv"}, /* AtomicIAdd */
    {245, 245, BLOCK, "TR*vl"}, /* Phi */
    {246, 246, BLOCK, "lln*n"}, /* LoopMerge */
    {247, 247, BLOCK, "ln"}, /* SelectionMerge */
    {248, 248, HEAD | AFTER, "R"}, /* Label */
    {249, 249, BLOCK, "l"}, /* Branch */
    {250, 250, BLOCK, "vll*nn"}, /* BranchConditional */
    {251, 251, BLOCK, "vl*n"}, /* Switch */
    {253, 253, BLOCK, ""}, /* Return */
    {254, 254, BLOCK, "v"}, /* ReturnValue */
    {255, 255, BLOCK, ""}, /* Unreachable */
    {256, 257, BLOCK, "pn"}, /* LifetimeStart */
    {259, 259, BLOCK, "TRvppvvv"}, /* GroupAsyncCopy */
    {260, 260, BLOCK, "vvv"}, /* GroupWaitEvents */
    {261, 263, BLOCK, "TRvv*v"}, /* GroupAll */
    {264, 271, BLOCK, "TRvnv"}, /* GroupIAdd */
    {274, 279, BLOCK, "TR*v"}, /* ReadPipe */
    {280, 281, BLOCK, "vvvv"}, /* CommitReadPipe */
    {282, 286, BLOCK, "TR*v"}, /* IsValidReserveId */
    {287, 288, BLOCK, "vvvvv"}, /* GroupCommitReadPipe */
    {291, 296, BLOCK, "TR*v"}, /* EnqueueMarker */
    {297, 298, BLOCK, "v"}, /* RetainEvent */
    {299, 300, BLOCK, "TR*v"}, /* CreateUserEvent */
    {301, 302, BLOCK, "vv*v"}, /* SetUserEventStatus */
    {303, 304, BLOCK, "TR*v"}, /* GetDefaultQueue */
    {317, 317, ANYWHERE, ""}, /* NoLine */
    {318, 318, BLOCK, "TRpvv"}, /* AtomicFlagTestAndSet */
    {319, 319, BLOCK, "pvv"}, /* AtomicFlagClear */
    {321, 321, OUTSIDE | BLOCK, "TRi"}, /* SizeOf */
    {322, 322, OUTSIDE, "R"}, /* TypePipeStorage */
    {323, 323, OUTSIDE, "TRnnn"}, /* ConstantPipeStorage */
    {324, 326, BLOCK, "TR*v"}, /* CreatePipeFromPipeStorage */
    {327, 327, OUTSIDE, "R"}, /* TypeNamedBarrier */
    {328, 328, BLOCK, "TRv"}, /* NamedBarrierInitialize */
    {329, 329, BLOCK, "vvv"}, /* MemoryNamedBarrier */
    {330, 330, OUTSIDE, "s"}, /* ModuleProcessed */
    {331, 332, OUTSIDE, "in*i"}, /* ExecutionModeId */
    {333, 341, BLOCK, "TRv*v"}, /* GroupNonUniformElect */
    {342, 342, BLOCK, "TRvnv"}, /* GroupNonUniformBallotBitCount */
    {343, 348, BLOCK, "TRvv*v"}, /* GroupNonUniformBallotFindLSB */
    {349, 364, BLOCK, "TRvnv*v"}, /* GroupNonUniformIAdd */
    {365, 366, BLOCK, "TRvvv"}, /* GroupNonUniformQuadBroadcast */
    {400, 403, BLOCK, "TRv*v"}, /* CopyLogical */
};

static gint
compare (gconstpointer key, gconstpointer element)
{
  const guint opcode = *(const guint *) key;
  const GvSpvForm *form = element;

  return (opcode > form->last) - (opcode < form->first);
}

const GvSpvForm *
gv_spv_form (guint opcode)
{
  return bsearch (&opcode, forms, G_N_ELEMENTS (forms), sizeof *forms, compare);
}

const guint32 *
gv_spv_next (const GvSpirv *spirv, const guint32 *instruction)
{
  gsize size;
  const guint32 *words = g_bytes_get_data (spirv->code, &size);
  const guint32 *next = instruction ? instruction + gv_spv_length (instruction)
                                    : words + GV_SPV_HEADER_WORDS;

  return next < words + size / sizeof *words ? next : NULL;
}
