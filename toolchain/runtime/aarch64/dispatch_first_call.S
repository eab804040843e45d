// Where an entry point of a cc_multi_cpu_library goes before the choice is made. It has pushed
// its table and its number. This keeps every register that can hold an argument, or that the
// conventions for vectors and for SVE have a function preserve, and then jumps to the variant.

#define AT_HWCAP 16
#define SVE_BIT 22
// X29 and X30, X0 to X15, and X18 and X19.
#define FRAME_SIZE 160
// Z0 to Z23, and then the 16 predicates, which take two vectors' room.
#define VECTORS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23
#define PREDICATES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define FIRST_PREDICATE 192
#define AREA_IN_VECTORS 26

	.arch_extension sve

	.macro	integers move
	\move	x0, x1, [x29, #16]
	\move	x2, x3, [x29, #32]
	\move	x4, x5, [x29, #48]
	\move	x6, x7, [x29, #64]
	\move	x8, x9, [x29, #80]
	\move	x10, x11, [x29, #96]
	\move	x12, x13, [x29, #112]
	\move	x14, x15, [x29, #128]
	\move	x18, x19, [x29, #144]
	.endm

	.macro	vectors move
	.irp	n, VECTORS
	\move	q\n, [sp, #16 * \n]
	.endr
	.endm

	.macro	scalable_vectors move
	.irp	n, VECTORS
	\move	z\n, [sp, #\n, mul vl]
	.endr
	.irp	n, PREDICATES
	\move	p\n, [sp, #FIRST_PREDICATE + \n, mul vl]
	.endr
	.endm

	.text
	.balign	4
	.globl	marchkit_dispatch_first_call
	.hidden	marchkit_dispatch_first_call
	.type	marchkit_dispatch_first_call, %function
marchkit_dispatch_first_call:
.Lbegin:
	.cfi_startproc
	.cfi_adjust_cfa_offset 16
	bti	c
	paciasp
	.cfi_negate_ra_state
	stp	x29, x30, [sp, #-FRAME_SIZE]!
	.cfi_adjust_cfa_offset FRAME_SIZE
	.cfi_rel_offset x29, 0
	.cfi_rel_offset x30, 8
	mov	x29, sp
	.cfi_def_cfa_register x29
	integers stp
	.cfi_rel_offset x19, 152

	// getauxval touches no vector. The loader's lazy binding would, so this avoids the PLT.
	mov	x0, #AT_HWCAP
	adrp	x16, :got:getauxval
	ldr	x16, [x16, :got_lo12:getauxval]
	blr	x16
	mov	x19, x0
	tbnz	x19, #SVE_BIT, 1f
	sub	sp, sp, #16 * AREA_IN_VECTORS
	vectors	str
	b	2f
1:	addvl	sp, sp, #-AREA_IN_VECTORS
	scalable_vectors str

2:	ldp	x0, x1, [x29, #FRAME_SIZE]
	bl	marchkit_dispatch_find
	mov	x17, x0

	tbnz	x19, #SVE_BIT, 3f
	vectors	ldr
	b	4f
3:	scalable_vectors ldr

4:	integers ldp
	.cfi_restore x19
	mov	sp, x29
	.cfi_def_cfa_register sp
	ldp	x29, x30, [sp], #FRAME_SIZE
	.cfi_adjust_cfa_offset -FRAME_SIZE
	.cfi_restore x29
	.cfi_restore x30
	autiasp
	.cfi_negate_ra_state
	add	sp, sp, #16
	.cfi_adjust_cfa_offset -16
	br	x17
	.cfi_endproc
.Lend:
	.size	marchkit_dispatch_first_call, . - marchkit_dispatch_first_call

	// This tells the auditor that it checks for SVE. docs/audit.md has the format.
	.section .note.marchkit, "a", %note
	.balign	4
	.long	9, 6f - 5f, 2
	.asciz	"marchkit"
	.balign	4
5:	.long	.Lbegin - ., .Lend - .
	.asciz	"armv8-a+sve", "sve"
	.balign	4
	.weak	__ehdr_start
	.hidden	__ehdr_start
	.long	__ehdr_start - .
6:

	// One object without the note would take BTI and PAC from a program that has them.
	.section .note.gnu.property, "a", %note
	.balign	8
	.long	4, 16, 5 // NT_GNU_PROPERTY_TYPE_0
	.asciz	"GNU"
	.long	0xc0000000, 4, 3, 0 // GNU_PROPERTY_AARCH64_FEATURE_1_AND

	.section .note.GNU-stack, "", %progbits
