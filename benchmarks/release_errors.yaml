# Errors from public threads, with the versions that each thread reports. Model-labelled.

theirs:
  - source: https://github.com/modelscope/ms-swift/issues/3402
    log: "ImportError: cannot import name 'shard_checkpoint' from 'transformers.modeling_utils'"
    package: transformers
    fails_on: ["4.49.0"]
  - source: https://github.com/modelscope/evalscope/issues/864
    log: "ImportError: cannot import name 'apply_chunking_to_forward' from 'transformers.modeling_utils'"
    package: transformers
    fails_on: ["4.56.0"]
  - source: https://github.com/huggingface/transformers/issues/36503
    log: "ImportError: cannot import name 'add_model_info_to_custom_pipelines' from 'transformers.utils'"
    package: transformers
    works_on: ["4.49.0"]
  - source: https://github.com/vllm-project/vllm-omni/issues/5350
    log: "ImportError: cannot import name 'AscendFusedMoE' from 'vllm_ascend.ops.fused_moe.fused_moe'"
    package: vllm-ascend
    fails_on: ["0.24.0rc1"]
  - source: https://github.com/vllm-project/vllm-ascend/issues/9305
    log: "ModuleNotFoundError: No module named 'vllm.v1.attention.backends.mla.prefill'"
    package: vllm
    fails_on: ["0.20.2"]
  - source: https://github.com/vllm-project/vllm-ascend/issues/7058
    log: "ImportError: cannot import name 'cdiv' from 'vllm.utils'"
    package: vllm
    fails_on: ["0.11.1"]
  - source: https://github.com/NVlabs/Tool-N1/issues/2
    log: "ModuleNotFoundError: No module named 'vllm.worker'"
    package: vllm
  - source: https://github.com/instructlab/instructlab/issues/2542
    log: "  File \"/venv/lib64/python3.9/site-packages/transformers/trainer.py\", line 4127, in create_accelerator_and_postprocess\n    self.accelerator = Accelerator(\nTypeError: __init__() got an unexpected keyword argument 'dispatch_batches'"
    package: accelerate
  - source: https://github.com/huggingface/trl/issues/2207
    log: "TypeError: Trainer.__init__() got an unexpected keyword argument 'processing_class'"
    package: transformers
    fails_on: ["4.45.2"]
  - source: https://github.com/Victorwz/LLaVA-Llama-3/issues/5
    log: "TypeError: Accelerator.__init__() got an unexpected keyword argument 'use_seedable_sampler'"
    package: accelerate
  - source: https://github.com/huggingface/trl/issues/6168
    log: "TypeError: Trainer.__init__() got an unexpected keyword argument 'tokenizer'"
    package: transformers
  - source: https://github.com/oliverguhr/german-sentiment-lib/issues/18
    log: "AttributeError: BertTokenizer has no attribute batch_encode_plus. Did you mean: '_encode_plus'?"
    package: transformers
    fails_on: ["5.2.0"]
  - source: https://github.com/huggingface/peft/issues/2116
    log: "ModuleNotFoundError: No module named 'huggingface_hub.errors'"
    package: huggingface_hub
    fails_on: ["0.19.4"]
    works_on: ["0.25.0"]
  - source: https://github.com/huggingface/datasets/issues/6563
    log: "ImportError: cannot import name 'insecure_hashlib' from 'huggingface_hub.utils'"
    package: huggingface_hub
  - source: https://github.com/kubeflow/trainer/pull/2180
    log: "ImportError: cannot import name 'split_torch_state_dict_into_shards' from 'huggingface_hub'"
    package: huggingface_hub
    fails_on: ["0.19.3"]
  - source: https://github.com/OpenGVLab/OmniQuant/issues/103
    log: "AttributeError: 'LlamaAttention' object has no attribute 'rotary_emb'"
    package: transformers
    works_on: ["4.31.0"]
  - source: https://github.com/dropbox/hqq/issues/79
    log: "AttributeError: 'LlamaForCausalLM' object has no attribute '_setup_cache'"
    package: transformers
  - source: https://github.com/oreilly-japan/hands-on-llm-ja/issues/5
    log: "AttributeError: 'DynamicCache' object has no attribute 'seen_tokens'"
    package: transformers
    fails_on: ["4.56.2"]
    works_on: ["4.40.1"]
  - source: https://github.com/qualcomm/ai-hub-apps/issues/113
    log: "AttributeError: module 'transformers.models.llama.modeling_llama' has no attribute 'LLAMA_ATTENTION_CLASSES'"
    package: transformers
    fails_on: ["4.56.2"]
    works_on: ["4.47.1"]
  - source: https://github.com/PromtEngineer/localGPT/issues/755
    log: "AttributeError: 'LlamaRotaryEmbedding' object has no attribute 'cos_cached'"
    package: transformers
    fails_on: ["4.38.1"]
    works_on: ["4.37.2"]
  - source: https://github.com/hiyouga/LlamaFactory/issues/8048
    log: "AttributeError: 'DynamicCache' object has no attribute 'get_max_length'"
    package: transformers
  - source: https://github.com/hiyouga/LlamaFactory/issues/5966
    log: "TypeError: Unexpected keyword argument 'use_beam_search'"
    package: vllm
    fails_on: ["0.6.3"]
  - source: https://github.com/vllm-project/vllm/issues/3249
    log: "TypeError: EngineArgs.__init__() got an unexpected keyword argument 'ray_workers_use_nsight'"
    package: vllm
    fails_on: ["0.3.3"]
  - source: https://github.com/vllm-project/vllm/issues/15048
    log: "AttributeError: 'EmbeddingChatRequest' object has no attribute 'mm_processor_kwargs'"
    package: vllm
    fails_on: ["0.7.3"]
  - source: https://github.com/ktlKTL/C-LLM/issues/1
    log: "ImportError: cannot import name 'PeftSavingCallback' from 'trl.trainer.utils'"
    package: trl
    works_on: ["0.7.4"]
  - source: https://github.com/instructlab/instructlab/pull/713
    log: "ImportError: cannot import name 'top_k_top_p_filtering' from 'transformers' (/lib/python3.12/site-packages/transformers/init.py)"
    package: transformers
    works_on: ["4.38.2"]
  - source: https://github.com/hiyouga/LlamaFactory/issues/6809
    log: "ImportError: cannot import name 'LlamaFlashAttention2' from 'transformers.models.llama.modeling_llama'"
    package: transformers
    fails_on: ["4.48.2"]
  - source: https://github.com/haotian-liu/LLaVA/issues/1808
    log: "RuntimeError: Failed to import transformers.trainer because of the following error (look up to see its traceback):\ncannot import name 'EncoderDecoderCache' from 'transformers'"
    package: transformers
    fails_on: ["4.42.0"]
  - source: https://github.com/hiyouga/LlamaFactory/issues/2696
    log: "TypeError: LoraConfig.__init__() got an unexpected keyword argument 'use_dora'"
    package: peft
  - source: https://github.com/oobabooga/textgen/issues/6819
    log: "TypeError: LoraConfig.__init__() got an unexpected keyword argument 'trainable_token_indices'"
    package: peft
  - source: https://github.com/hiyouga/LlamaFactory/issues/5348
    log: "TypeError: LoraConfig.init() got an unexpected keyword argument 'enable_lora'"
    package: peft
  - source: https://github.com/huggingface/trl/issues/5265
    log: "TypeError: DPOConfig.__init__() got an unexpected keyword argument 'ref_model_init_kwargs'"
    package: trl
  - source: https://github.com/unslothai/unsloth/issues/10785
    log: "TypeError: SFTConfig.__init__() got an unexpected keyword argument 'max_seq_length'"
    package: trl
  - source: https://github.com/OpenBMB/MiniCPM-V/issues/926
    log: "ImportError: cannot import name 'clear_device_cache' from 'accelerate.utils.memory'"
    package: accelerate
    fails_on: ["0.30.1"]
  - source: https://github.com/Gmgge/TrOCR-Seal-Recognition/issues/51
    log: "ImportError: cannot import name 'load_metric' from 'datasets'"
    package: datasets
    fails_on: ["3.0.0"]
    works_on: ["2.21.0"]
  - source: https://github.com/huggingface/datasets/issues/7321
    log: "ImportError: cannot import name 'set_caching_enabled' from 'datasets'"
    package: datasets
    works_on: ["2.18.0"]
  - source: https://github.com/vllm-project/vllm-ascend/issues/379
    log: "AttributeError: module 'torch_npu' has no attribute '_npu_rotary_embedding'"
    package: torch-npu

# The name is someone else's, or no release explains its absence.
others:
  - "TypeError: Trainer.__init__() got an unexpected keyword argument 'gpus'"
  - "TypeError: Trainer.__init__() got an unexpected keyword argument 'weights_save_path'"
  - "TypeError: Config.__init__() got an unexpected keyword argument 'engine'"
  - "ImportError: cannot import name 'SamplingParams' from 'vllm' (unknown location)"
  - "ModuleNotFoundError: No module named 'vllm._C'"
  - "ModuleNotFoundError: No module named 'vllm'"
  - "ModuleNotFoundError: No module named 'vllm.vllm_flash_attn.layers'"
  - "ModuleNotFoundError: No module named 'vllm.entrypoints'"
  - "AttributeError: 'Config' object has no attribute 'get_text_config'"
  - "AttributeError: 'ChatGLMTokenizer' object has no attribute 'tokenizer'"
  - "AttributeError: 'Version' object has no attribute 'major'"
  - "AttributeError: 'Catcher' object has no attribute 'self_attn'"
  - "AttributeError: 'AirLLMLlama2' object has no attribute '_supports_cache_class'"
  - "AttributeError: 'EncT5ForSequenceClassification' object has no attribute 'post_init'"
  - "AttributeError: 'OneDeviceStrategy' object has no attribute 'experimental_run_v2'"
  - "AttributeError: 'tuple' object has no attribute 'hidden_states'"
  - "AttributeError: 'LlamaForCausalLM' object has no attribute 'model.layers.0.self_attn.rotary_emb.inv_freq'"
  - "AttributeError: 'HybridMambaAttentionDynamicCache' object has no attribute '_modules'"
  - "AttributeError: 'EngineArgs' object has no attribute 'disable_log_requests'"
  - "AttributeError: 'LlavaConfig' object has no attribute 'vision_config'"
  - "AttributeError: 'Gemma3Config' object has no attribute 'vocab_size'"
  - "ImportError: cannot import name 'get_full_repo_name' from 'huggingface_hub'"
  - "vllm==0.6.3\nTypeError: EngineArgs.__init__() got an unexpected keyword argument 'num_scheduler_steps'"
  - "AttributeError: 'Attention' object has no attribute 'output_attentions'"
  - "TypeError: LoraConfig.__init__() got an unexpected keyword argument 'use_original_init'"
  - "TypeError: LoraLoaderMixin.load_lora_into_unet() got an unexpected keyword argument 'network_alpha'"
  - "ImportError: cannot import name 'load_dataset' from 'datasets'"
  - "  File \"/vllm-workspace/vllm/vllm/v1/worker/gpu_model_runner.py\", line 4434, in profile_run\n    mm_budget = self.mm_budget\nAttributeError: 'NPUModelRunner' object has no attribute 'mm_budget'"
  - "AttributeError: 'PPMissingLayer' object has no attribute 'self_attn'"
  - "AttributeError: '_OpNamespace' '_C_ascend' object has no attribute 'npu_apply_top_k_top_p'"
