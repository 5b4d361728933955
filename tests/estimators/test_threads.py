from threadpoolctl import threadpool_info, threadpool_limits

from polycode.estimators.threads import one_thread


def blas_threads():
    """Of NumPy's and SciPy's BLAS. Other packages may have loaded their own since."""
    return {one["num_threads"] for one in threadpool_info() if "scipy_openblas" in one["prefix"]}


def test_fits_that_overlap_keep_one_thread_and_then_give_back_the_users():
    with threadpool_limits(2, user_api="blas"):
        users = blas_threads()
        first, second = one_thread(), one_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == users == {2}
