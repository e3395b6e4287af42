# The three routines, each on a chunk of sites in local store:
#
#	void routine(places, result, sites, plane)
#
# They are the same for every stage, but for ROW_FLOATS, which the stage sets first.

	registers 3, site_places, result, sites, plane, sigma
	.include "su3.inc"

	# A row of sigma has one entry: its column, plus what it is if not 1.
	.set	I, 4
	.set	MINUS, 8
	.set	SIGMA_BYTES, 48

# The shuffle pattern and the two masks of signs for mult_sigma_mu_nu. A factor of i takes
# each part from the other, and negates the new real part.
.macro sigma_rows rows:vararg
	.irp	entry, \rows
	.long	0x00010203 + 0x04040404 * ((\entry) % MINUS)
	.endr
	.irp	entry, \rows
	.long	(((\entry) / MINUS + (\entry) / I) & 1) << 31
	.endr
	.irp	entry, \rows
	.long	((\entry) / MINUS) << 31
	.endr
.endm

	.section .rodata
	.balign	16
sigmas:					# gamma_mu gamma_nu, in MILC's basis
	sigma_rows 0+MINUS+I,	1+I,		2+MINUS+I,	3+I		# x, y
	sigma_rows 1+MINUS,	0,		3+MINUS,	2		# x, z
	sigma_rows 1+I,		0+I,		3+MINUS+I,	2+MINUS+I	# x, t
	sigma_rows 1+MINUS+I,	0+MINUS+I,	3+MINUS+I,	2+MINUS+I	# y, z
	sigma_rows 1+MINUS,	0,		3,		2+MINUS		# y, t
	sigma_rows 0+I,		1+MINUS+I,	2+MINUS+I,	3+I		# z, t

	.global	routines
routines:
	.long	udadu_mu_nu, su3mat_copy, set_memory_to_zero

	# The inputs of udadu_mu_nu, in the host's order. "Above" is one step along nu, and "ahead" along mu.
	registers input, rsrc, link_nu, link_mu_above, link_nu_ahead, link_mu, lsrc

# Carries rsrc around the square of links at each site, and projects it on lsrc.
	function udadu_mu_nu
	su3_constants
	mpyui	sigma, plane, SIGMA_BYTES
	ila	plane, sigmas
	a	sigma, sigma, plane
	lqd	sigma_pattern, 0(sigma)
	lqd	sigma_re_signs, 16(sigma)
	lqd	sigma_im_signs, 32(sigma)
udadu_site:
	each MOST_INPUTS, lqd input+_i, 16*_i(site_places)
	ai	site_places, site_places, PLACES_BYTES
	ai	sites, sites, -1
	load_vector v, rsrc
	mult_adj_mat_wilson_vec link_nu, v, w
	mult_adj_mat_wilson_vec link_mu_above, w, v
	mult_mat_wilson_vec link_nu_ahead, v, w
	mult_mat_wilson_vec link_mu, w, v
	hbrr	udadu_next, udadu_site	# a hint reaches only 255 instructions ahead
	mult_sigma_mu_nu v, w
	load_vector v, lsrc
	su3_projector_w w, v
	store_matrix re_terms, result
udadu_next:
	brnz	sites, udadu_site
	bi	$lr
	end_function

	function su3mat_copy
	hbrr	copy_next, copy_site
	su3_constants
copy_site:
	lqd	input, 0(site_places)
	ai	site_places, site_places, PLACES_BYTES
	ai	sites, sites, -1
	load_matrix input
	store_matrix quad, result
copy_next:
	brnz	sites, copy_site
	bi	$lr
	end_function

	function set_memory_to_zero
	hbrr	zero_next, zero_site
	su3_constants
	each MATRIX_QUADS, il quad+_i, 0
zero_site:
	ai	sites, sites, -1
	store_matrix quad, result
zero_next:
	brnz	sites, zero_site
	bi	$lr
	end_function
